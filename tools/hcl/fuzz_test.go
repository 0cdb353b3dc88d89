package main

import (
	"flag"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// FuzzAnswer is run by tools/fuzz. `other` is both a module and a template, and `earlier` is a state
// if it begins with a brace.
func FuzzAnswer(f *testing.F) {
	for _, cases := range [][]folderCase{
		variableCases(), blockCases(), moduleCases(), faultCases(), standInCases(), secretCases(), changeCases(),
	} {
		for _, c := range cases {
			hide := strings.NewReplacer(canary, "a", secret, "").Replace
			f.Add(hide(c.main), c.files["g.tf.json"], hide(c.files["terraform.tfvars"]),
				hide(c.files["m/main.tf"]+c.files["t"]), hide(c.earlier+c.state))
		}
	}
	// Under `go test`, the stored expressions are evaluated by their own test.
	if flag.Lookup("test.fuzz").Value.String() != "" {
		for _, c := range storedFunctionCases(f) {
			f.Add(sized(c.expression), "", "", "", "")
			f.Add(sized(quotedText.ReplaceAllString(c.expression, "var.secret")), "", "", "", "")
		}
	}
	rules, top := readRules(providersRules(f)), files{".git/config": ""}.writeTo(f, f.TempDir())
	f.Fuzz(func(t *testing.T, main, inJSON, variables, other, earlier string) {
		all := main + inJSON + variables + other + earlier
		// The watch on time and memory, which refuses deep nesting in a large file, is not running here.
		if len(all) > 8000 || leavesItsFolder.MatchString(all) {
			t.Skip()
		}
		listenForPanics(t)
		asked := request{Folder: filepath.Join(top, "now"),
			Variables: []variableFlag{{Text: "secret=" + canary}}}
		// This declaration is read last, and so holds whatever the other files say.
		side := files{"main.tf": main, "terraform.tfvars": variables, "m/main.tf": other, "t": other,
			"g.tf.json": inJSON, "secret.tf": secret, "z_override.tf": secret}
		if inJSON == "" {
			side["g.tf.json"] = "{}"
		}
		side.writeTo(t, asked.Folder)
		if strings.HasPrefix(earlier, "{") {
			asked.BeforeState = &stateFile{Name: "state.json", Text: earlier}
		} else if earlier != "" {
			side["main.tf"] = earlier
			asked.BeforeFolder = side.writeTo(t, filepath.Join(top, "then"))
		}
		replied := answerBy(rules, asked)
		if first, second := encode(replied), encode(answerBy(rules, asked)); first != second || first == "" {
			t.Errorf("two runs differ:\n%s\n%s", first, second)
		}
		mayShow := strings.Contains(all, canary) || strings.Contains(all, "nonsensitive")
		if shown := replied.shownText(); !mayShow && strings.Contains(shown, canary) {
			t.Errorf("the secret is shown in %s", shown)
		}
	})
}

var quotedText = regexp.MustCompile(`"\w*"`)

// An input may neither be written as a link nor name a module outside the temporary folder.
var leavesItsFolder = regexp.MustCompile(`-> |source"?\s*[=:]\s*"(/|\\|[./\\]*\.\.)`)
