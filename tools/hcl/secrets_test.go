package main

import "testing"

// Every case of every table is searched for the canary.
func TestSecrets(t *testing.T) { checkAll(t, secretCases()) }

var secret = variable("secret", "sensitive = true")

func secretCases() []folderCase {
	remote := data("terraform_remote_state", "r", "") + locals("out = data.terraform_remote_state.r.outputs")
	named := func(name string) string { return group("max_size = 2 ; name = " + name) }
	cases := []folderCase{
		{name: "masked", main: named(`"a-${var.secret}"`), want: expected{"change.after_sensitive": `{"name":true}`}},
		{name: "masked in a block", want: expected{"change.after_sensitive": `{"tag":[{"value":true}]}`},
			main: group(`max_size = 2 ; dynamic "tag" { ; for_each = [var.secret] ; content { ; value = tag.value ; } ; }`)},
		{name: "masked on the side that did not know", main: named("var.secret"), earlier: named(`"` + canary + `"`)},
		{name: "masked in a state that did not know", main: named("var.secret"),
			state: stateWith(`"name": "` + canary + `", "max_size": 2`)},
		{name: "as keys", main: group("for_each = toset([var.secret])"), refusal: "cannot be sensitive"},
		{name: "keys that are declared harmless", want: expected{"*": theGroup + `["a"]`},
			main: group("for_each = toset(nonsensitive([for k, v in sensitive({a = 1}) : k])) ; max_size = 2")},
		{name: "of the wrong type", main: sized("var.n") + variable("n", "type = map(number) ; sensitive = true"),
			files: files{"terraform.tfvars": `n = {` + canary + ` = "x"}`}, refusal: "does not fit its type"},
		{name: "without its quotes", main: sized("var.n") + variable("n", "sensitive = true"),
			files: files{"terraform.tfvars": "n = " + canary}, refusal: "terraform.tfvars:1:"},
		{name: "in broken JSON", main: sized("2"), files: files{"terraform.tfvars.json": `{"n": ` + canary + `}`},
			refusal: "terraform.tfvars.json:1:"},
		{name: "from an output", main: sized("{for s in [module.m.o, module.m.o] : s => 1}") + call("m", "./m", ""),
			files:   files{"m/main.tf": output("o", `value = "`+canary+`" ; sensitive = true`)},
			refusal: "duplicate object key"},
		{name: "in the name of a subnet that is made up", warnings: []string{"data.aws_subnets.s.ids"},
			main: group("max_size = 2 ; vpc_zone_identifier = data.aws_subnets.s.ids") +
				data("aws_subnets", "s", `filter { ; name = "availability-zone" ; values = split(",", var.secret) ; }`)},
	}
	for _, size := range []string{
		`tonumber(var.secret)`, `file(var.secret)`, `{a = 1}[var.secret]`, `lookup({}, var.secret)`,
		`{for s in [var.secret, var.secret] : s => 1}`, `[for s in split(",", var.secret) : tonumber(s)][0]`,
		`local.out[var.secret]`, `lookup(local.out, var.secret, 1)`,
		`[for s in split(",", var.secret) : local.out[s]][0]`,
		`{(local.out[var.secret]) = 1}`,
		`templatestring("$${${var.secret}()}", {})`, `templatestring("$${tonumber(s)}", {s = var.secret})`,
	} {
		cases = append(cases, folderCase{name: size, main: sized(size) + remote, refusal: "sensitive"})
	}
	for index := range cases {
		cases[index].main += secret
		cases[index].flags = []string{"secret=" + canary}
	}
	return cases
}

func TestFilesOutsideTheRepositoryAreNotRead(t *testing.T) {
	tree := files{
		"../../outside/n": canary, "../../outside/g.tf": sized("2"), "../.git/token": canary, "../shared/n": "4",
		"near": "-> ../shared/n", "far": "-> ../../outside/n", "away": "-> ../../outside", "git": "-> ../.git",
	}
	cases := []folderCase{
		{name: "within", main: sized(`file("../shared/n") + file("near")`), files: tree, want: maximumOf(8)},
		{name: "listed", main: sized(`length(fileset("..", "shared/*"))`), files: tree, want: maximumOf(1)},
		{name: "a source file that is a link", main: "", refusal: "outside the repository",
			files: files{"../../g.tf": sized("2"), "g.tf": "-> ../../g.tf"}},
	}
	for _, read := range []string{
		`file("../../outside/n")`, `file("${path.cwd}/../../outside/n")`, `file("far")`, `file("away/n")`,
		`file("../.git/token")`, `file("git/token")`, `file("~/n")`, `filebase64("far")`, `filemd5("far")`,
		`templatefile("far", {})`, `fileexists("away/n")`, `fileexists("away/absent")`, `fileset("away", "*")`,
	} {
		cases = append(cases, folderCase{name: read, main: sized(read), files: tree, refusal: "outside the repository"})
	}
	checkAll(t, cases)
}

func TestWithoutARepositoryOnlyTheModulesFoldersAreRead(t *testing.T) {
	for path, isAllowed := range map[string]bool{"n": true, "../m/n": true, "../n": false} {
		top := files{"n": "4", "root/n": "4", "m/n": "4", "m/main.tf": "",
			"root/main.tf": sized(`file("`+path+`")`) + call("m", "../m", "")}.writeTo(t, t.TempDir())
		if repositoryOf(top) != "" {
			t.Skip("temporary folders are inside a repository")
		}
		replied := answer(request{Protocol: protocol, Rules: providersRules(t), Folder: top + "/root"})
		if isAllowed != (len(replied.Errors) == 0) {
			t.Errorf("%s: %v", path, replied.Errors)
		}
	}
}
