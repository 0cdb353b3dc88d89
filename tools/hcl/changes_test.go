package main

import (
	"strings"
	"testing"
)

func TestChanges(t *testing.T) { checkAll(t, changeCases()) }

func stateWith(attributes string) string {
	return `{"version": 4, "resources": [{"mode": "managed", "type": "aws_autoscaling_group", "name": "g",
		"instances": [{"attributes": {"id": "web", "min_size": 1, "region": "us-east-1", "health_check_grace_period": 300,
		"force_delete": false, "force_delete_warm_pool": false, "ignore_failed_scaling_activities": false,
		"metrics_granularity": "1Minute", "protect_from_scale_in": false, "wait_for_capacity_timeout": "10m", ` +
		attributes + `}}]}]}`
}

func changeCases() []folderCase {
	const noChange, update, replace = `["no-op"]`, `["update"]`, `["delete","create"]`
	action := func(actions string) expected { return expected{"change.actions": actions} }
	lifecycle := func(body string) string { return " ; lifecycle { ; " + body + " ; }" }
	moved := func(from, to string) string { return blockText("moved", "from = "+from+" ; to = "+to) }
	templated := func(body string) string {
		return group("max_size = 2 ; launch_template { ; id = aws_launch_template.t.id ; "+
			"version = aws_launch_template.t.latest_version ; }") + resource("aws_launch_template", "t", body)
	}
	version := func(number string) expected { return expected{"launch_template.0.version": number} }
	configured := func(name, image string) string {
		return group("max_size = 2 ; launch_configuration = aws_launch_configuration.c.name ; name = "+name) +
			resource("aws_launch_configuration", "c", `name_prefix = "c" ; image_id = "`+image+`"`)
	}
	triggered := func(trigger, input string) string {
		return group("count = 1 ; max_size = 2"+lifecycle("replace_triggered_by = ["+trigger+"]")) +
			resource("terraform_data", "d", "count = 1 ; input = "+input)
	}
	first := func(actions string) expected { return expected{theGroup + "[0] change.actions": actions} }
	searched := func(pattern string) string {
		return templated("image_id = data.aws_ami.a.id") + data("aws_ami", "a", `name_regex = "`+pattern+`"`)
	}
	keyed := group(`for_each = toset(["$${a}", "b.c[0]"]) ; max_size = 2`)
	rendered := templated(`user_data = base64encode(templatefile("t", {}))`)
	broken := templated(`user_data = templatefile("t", {})`)
	readsQueue := func(name string) string {
		return templated(`user_data = "${aws_sqs_queue.q.name}${aws_sqs_queue.q.url}${file("absent")}"`) +
			resource("aws_sqs_queue", "q", `name = "`+name+`"`)
	}
	launched := configured(`"g"`, "a")
	storedLaunch := func(region string) string {
		return `{"values": {"root_module": {"resources": [{"mode": "managed", "type": "aws_launch_configuration",
			"name": "c", "values": {` + region + `"id": "c1", "name": "c1", "name_prefix": "c", "image_id": "a",
			"enable_monitoring": true}}]}}}`
	}
	inRegion := func(name string) string { return blockText(`provider "aws"`, `region = "`+name+`"`) }
	guessedImage := []string{"data.aws_ami.a.id"}
	return []folderCase{
		{name: "none", main: sized(`"2"`), earlier: sized("2"), want: action(noChange)},
		{name: "an edit is blamed on its line", main: sized("local.n") + locals("m = 1 ; n = 3"),
			earlier: sized("local.n") + locals("m = 1 ; n = 2"),
			want:    expected{"change.actions": update, "change.before.max_size": "2", "edits.max_size.line": "7"}},
		{name: "faulty user data that reads a resource", main: readsQueue("a"), earlier: readsQueue("a"), want: version("1")},
		{name: "and an edit of that resource", main: readsQueue("b"), earlier: readsQueue("a"), want: version("2")},
		{name: "the order of a set", main: group(`max_size = 2 ; availability_zones = ["a", "b"]`),
			earlier: group(`max_size = 2 ; availability_zones = ["b", "a"]`), want: action(noChange)},
		{name: "a computed argument is kept", main: sized("2"), earlier: group("max_size = 2 ; desired_capacity = 2"),
			want: expected{"change.actions": noChange, "desired_capacity": "2"}},
		{name: "a new name", main: group(`max_size = 2 ; name = "b"`), earlier: group(`max_size = 2 ; name = "a"`),
			want: expected{"change.actions": replace, "change.replace_paths": `[["name"]]`}},
		{name: "removed", main: locals(""), earlier: sized("2"), want: action(`["delete"]`)},
		{name: "forgotten", main: blockText("removed", "from = "+theGroup+lifecycle("destroy = false")),
			earlier: sized("2"), want: action(`["forget"]`)},
		{name: "a removed block destroys by default", main: blockText("removed", "from = "+theGroup+lifecycle("")),
			earlier: sized("2"), want: action(`["delete"]`)},
		{name: "forgotten by a module", main: call("m", "./m", ""), earlier: call("m", "./m", ""),
			files:        files{"m/main.tf": blockText("removed", "from = "+theGroup+lifecycle("destroy = false"))},
			earlierFiles: files{"m/main.tf": sized("2")},
			want:         expected{"module.m." + theGroup + " change.actions": `["forget"]`}},
		{name: "disabled", main: sized("2" + lifecycle("enabled = false")), earlier: sized("2"), want: action(`["delete"]`)},
		{name: "from count to enabled", main: sized("2" + lifecycle("enabled = true")), earlier: sized("2 ; count = 1"),
			want: action(noChange)},
		{name: "a disabled resource is null", want: maximumOf(5), main: sized("aws_sqs_queue.q == null ? 5 : 2") +
			resource("aws_sqs_queue", "q", `name = "q"`+lifecycle("enabled = 1 > 2"))},
		{name: "a disabled module", main: call("m", "./m", `depends_on = []`+lifecycle("enabled = false")),
			files: files{"m/main.tf": sized("2")}, want: expected{"*": ""}},
		{name: "enabled beside count", main: sized("2 ; count = 1" + lifecycle("enabled = true")), refusal: "`enabled` beside"},
		{name: "enabled is no boolean", main: sized("2" + lifecycle("enabled = null")), refusal: "true or false"},
		{name: "tainted", main: sized("2"), want: action(replace),
			state: strings.Replace(stateWith(`"max_size": 2`), `{"attributes"`, `{"status": "tainted", "attributes"`, 1)},
		{name: "a deleted line whose value is kept", main: sized("2"), earlier: sized(`2 ; health_check_type = "ELB"`),
			want:     expected{"change.actions": noChange, "health_check_type": `"ELB"`},
			warnings: []string{"`health_check_type` is deleted from " + theGroup}},
		{name: "odd keys", main: keyed, earlier: keyed,
			want: expected{theGroup + `["${a}"] change.actions`: noChange, theGroup +
				`["b.c[0]"] change.actions`: noChange}},

		{name: "ignored", main: sized("3" + lifecycle("ignore_changes = [max_size]")), earlier: sized("2"),
			want: expected{"change.actions": noChange, "max_size": "2"}},
		{name: "all ignored", main: sized(`3 ; name = "b"` + lifecycle("ignore_changes = all")), earlier: sized("2"),
			want: action(noChange)},
		{name: "ignored in a block", earlier: sized("2 ; warm_pool { ; min_size = 1 ; }"), want: action(noChange),
			main: sized("2 ; warm_pool { ; min_size = 2 ; }" + lifecycle("ignore_changes = [warm_pool[0].min_size]"))},
		{name: "a replacement ignores nothing", main: sized(`3 ; name = "b"` + lifecycle("ignore_changes = [max_size]")),
			earlier: sized("2"), want: expected{"change.actions": replace, "max_size": "3"}},

		{name: "a count is gained", main: sized("2 ; count = 1"), earlier: sized("2"), want: first(noChange)},
		{name: "moved twice", earlier: strings.Replace(sized("2"), `"g"`, `"a"`, 1), want: action(noChange),
			main: sized("2") + moved("aws_autoscaling_group.a", "aws_autoscaling_group.b") +
				moved("aws_autoscaling_group.b", theGroup)},
		{name: "moved to a key", earlier: sized("2 ; count = 1"),
			want: expected{theGroup + `["a"] change.actions`: noChange},
			main: sized("2 ; for_each = {a = 1}") + moved(theGroup+"[0]", theGroup+`["a"]`)},
		{name: "a module is moved with its image", files: files{"m/main.tf": searched("a")},
			main: call("b", "./m", "") + moved("module.a", "module.b"), earlier: call("a", "./m", ""),
			want:     expected{"module.b." + theGroup + " change.actions": noChange},
			warnings: append(guessedImage, guessedImage...)},

		{name: "triggered", main: triggered("terraform_data.d", "2"), earlier: triggered("terraform_data.d", "1"),
			want: first(replace)},
		{name: "triggered by an attribute", main: triggered("terraform_data.d[count.index].input", "2"),
			earlier: triggered("", "1"), want: first(replace)},
		{name: "not triggered by another attribute", main: triggered("terraform_data.d[count.index].id", "2"),
			earlier: triggered("", "1"), want: first(noChange)},
		{name: "not triggered by another member", main: triggered("terraform_data.d[0].input.a", "{a = 1, b = 2}"),
			earlier: triggered("", "{a = 1, b = 1}"), want: first(noChange)},
		{name: "not triggered by a creation", main: triggered("terraform_data.d", "2"), earlier: sized("2 ; count = 1"),
			want: first(noChange)},

		{name: "a new image", main: templated(`image_id = "b"`), earlier: templated(`image_id = "a"`),
			want: version("2")},
		{name: "a template's own tags", main: templated(`tags = {a = 2}`), earlier: templated(`tags = {a = 1}`),
			want: action(noChange)},
		{name: "another search for an image", main: searched("b"), earlier: searched("a"), want: version("2"),
			warnings: guessedImage},
		{name: "the same file", main: rendered, earlier: rendered, files: files{"t": "a"}, want: version("1")},
		{name: "a changed file", main: rendered, earlier: rendered, files: files{"t": "b"}, earlierFiles: files{"t": "a"},
			want: expected{"launch_template.0.version": "2", "aws_launch_template.t edits.user_data.line": "1"}},
		{name: "a changed file that fails", main: broken, earlier: broken, files: files{"t": "${b}"},
			earlierFiles: files{"t": "${a}"}, want: version("2")},
		{name: "the same file that fails", main: broken, earlier: broken, files: files{"t": "${a}"}, want: version("1")},
		{name: "the same launch configuration", main: configured(`"g"`, "a"), earlier: configured(`"g"`, "a"),
			want: action(noChange)},
		{name: "a new launch configuration", main: configured(`"g"`, "b"), earlier: configured(`"g"`, "a"),
			want: expected{"change.actions": update, "aws_launch_configuration.c change.actions": replace}},
		{name: "a group that is named after it", main: configured(`"g-${aws_launch_configuration.c.name}"`, "b"),
			earlier: configured(`"g-${aws_launch_configuration.c.name}"`, "a"), want: action(replace)},

		{name: "a state that agrees", main: sized("2"),
			state: stateWith(`"name": "web", "max_size": 2, "desired_capacity": 2`),
			want:  expected{"change.actions": noChange, "id": `"web"`, "desired_capacity": "2"}},
		{name: "a state that differs", main: sized("3"), state: stateWith(`"max_size": 2`), want: action(update)},
		{name: "a state outranks a stand-in", main: sized("var.max") + variable("max", ""),
			state: stateWith(`"max_size": 40`),
			want:  maximumOf(40), warnings: []string{"the state's value is kept"}},
		{name: "a state hides no fault",
			main:  sized("2 ; availability_zones = [var.zone, local.absent]") + variable("zone", ""),
			state: stateWith(`"max_size": 2, "availability_zones": ["a"]`), refusal: "`local.absent` is not declared"},
		{name: "a state of a provider that has no region", main: launched, state: storedLaunch(""),
			want: expected{"aws_launch_configuration.c change.actions": noChange}},
		{name: "a state in a region from the environment", main: launched, state: storedLaunch(`"region": "eu-west-1",`),
			want: expected{"aws_launch_configuration.c change.actions": noChange,
				"aws_launch_configuration.c region": `"eu-west-1"`}},
		{name: "another region", main: sized(`2 ; region = "eu-west-1"`), earlier: sized(`2 ; region = "eu-west-2"`),
			want: expected{"change.actions": replace, "change.replace_paths": `[["region"]]`}},
		{name: "another region of the provider", main: sized("2") + inRegion("eu-west-1"),
			earlier: sized("2") + inRegion("eu-west-2"), want: action(replace)},
		{name: "another region than the state's", main: sized("2") + inRegion("eu-west-1"),
			state: stateWith(`"max_size": 2`), want: action(replace)},
		{name: "the provider's region is written out", main: sized(`2 ; region = "eu-west-1"`),
			earlier: sized("2") + inRegion("eu-west-1"), want: action(noChange)},
		{name: "a region that came from the environment", main: sized("2") + inRegion("eu-west-1"),
			earlier: sized("2"), want: action(update)},
		{name: "a damaged state", main: sized("2"), state: `{"` + canary, refusal: "this state cannot be read"},
	}
}
