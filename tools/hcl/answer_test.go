package main

// What the tests of whole folders share.

import (
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// files holds texts by path. A text that begins with "-> " makes a link instead.
type files map[string]string

func (f files) writeTo(t testing.TB, folder string) string {
	for name, text := range f {
		path := filepath.Join(folder, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target := strings.TrimPrefix(text, "-> "); err == nil && target != text {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(text), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func providersRules(t testing.TB) (texts []string) {
	paths, _ := filepath.Glob("../../sim/providers/*/import/files/terraform.hcl")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	if len(texts) == 0 {
		t.Fatal("there are no rule files")
	}
	return texts
}

// lines lets a test write " ; " for the end of a line.
func lines(text string) string { return strings.ReplaceAll(text, " ; ", "\n") + "\n" }

func blockText(header, body string) string { return lines(header + " { ; " + body + " ; }") }

// group is five lines long if it is given one, and has that on its third.
func group(body string) string {
	return blockText(`resource "aws_autoscaling_group" "g"`, "min_size = 1 ; "+body)
}

func sized(maximum string) string { return group("max_size = " + maximum) }

func variable(name, body string) string { return blockText(fmt.Sprintf("variable %q", name), body) }

func locals(body string) string { return blockText("locals", body) }

func resource(kind, name, body string) string {
	return blockText(fmt.Sprintf("resource %q %q", kind, name), body)
}

func data(kind, name, body string) string {
	return blockText(fmt.Sprintf("data %q %q", kind, name), body)
}

func call(name, source, body string) string {
	return blockText(fmt.Sprintf("module %q", name), fmt.Sprintf("source = %q ; %s", source, body))
}

func output(name, body string) string { return blockText(fmt.Sprintf("output %q", name), body) }

const theGroup = "aws_autoscaling_group.g"

// expected has JSON under "ADDRESS PATH", where the path leads into that resource's entry in the plan.
// The address may be left out for theGroup, and "change.after." for an argument's value.
type expected map[string]string

func maximumOf(size int) expected { return expected{"max_size": fmt.Sprint(size)} }

type folderCase struct {
	name string
	// The text of main.tf, and the other files. Their paths may lead up to the top of the repository,
	// which is one folder above, and out of it.
	main  string
	files files
	// The prior side is a folder with this main.tf and with `files` as `earlierFiles` changes them, or a state.
	earlier      string
	earlierFiles files
	state        string
	// Each is NAME=VALUE, or else a file's path.
	flags       []string
	environment map[string]string

	want expected
	// A part of each warning, in order, and of the first error, as `spelt` gives them.
	warnings []string
	refusal  string
}

func spelt(said diagnostic) string {
	return fmt.Sprintf("%s:%d: %s; %s", filepath.Base(said.File), said.Line, said.Message, said.Help)
}

func (c folderCase) request(t *testing.T) request {
	repository := files{".git/config": ""}.writeTo(t, filepath.Join(t.TempDir(), "repository"))
	write := func(name, main string, changes files) string {
		all := files{"main.tf": main}
		for _, each := range []files{c.files, changes} {
			for path, text := range each {
				all[path] = text
			}
		}
		return all.writeTo(t, filepath.Join(repository, name))
	}
	asked := request{Protocol: protocol, Rules: providersRules(t), Folder: write("now", c.main, nil)}
	if c.earlier != "" {
		asked.BeforeFolder = write("then", c.earlier, c.earlierFiles)
	}
	if c.state != "" {
		asked.BeforeState = &stateFile{Name: "state.json", Text: c.state}
	}
	for _, text := range c.flags {
		flag := variableFlag{Text: text, IsFile: !strings.Contains(text, "=")}
		if flag.IsFile {
			flag.Text = filepath.Join(asked.Folder, text)
		}
		asked.Variables = append(asked.Variables, flag)
	}
	for name, value := range c.environment {
		t.Setenv(name, value)
	}
	return asked
}

// generic gives a value as it is after a trip through JSON.
func generic(value any) (decoded any) {
	_ = json.Unmarshal([]byte(encode(value)), &decoded)
	return decoded
}

// find gives "null" for what is not there, and the addresses of all resources for the key "*".
func (r reply) find(key string) string {
	address, path, hasAddress := strings.Cut(key, " ")
	if !hasAddress {
		address, path = theGroup, key
	}
	var found any
	var addresses []string
	for _, each := range r.Changes {
		if addresses = append(addresses, each.Address); each.Address == address {
			found = generic(each)
		}
	}
	switch firstName(path) {
	case "*":
		return strings.Join(addresses, " ")
	case "change", "edits", "places":
	default:
		path = "change.after." + path
	}
	for _, step := range strings.Split(path, ".") {
		members, _ := found.(map[string]any)
		elements, _ := found.([]any)
		found = members[step]
		for index, element := range elements {
			if step == fmt.Sprint(index) {
				found = element
			}
		}
	}
	return encode(found)
}

// listenForPanics fails the test on a panic that the evaluator would turn into a fault.
func listenForPanics(t *testing.T) {
	earlier := notePanic
	t.Cleanup(func() { notePanic = earlier })
	notePanic = func(thrown any, stack []byte) {
		// This is how math/big refuses log(-1, 10), and Terraform makes an error of it too.
		if _, isNotANumber := thrown.(big.ErrNaN); !isNotANumber {
			t.Errorf("a panic was swallowed: %v\n%s", thrown, stack)
		}
	}
}

func (c folderCase) check(t *testing.T) {
	listenForPanics(t)
	replied := answer(c.request(t))
	if len(replied.Errors) > 0 && (c.refusal == "" || !strings.Contains(spelt(replied.Errors[0]), c.refusal)) {
		t.Fatalf("the error is %s", spelt(replied.Errors[0]))
	} else if len(replied.Errors) == 0 && c.refusal != "" {
		t.Fatalf("there is no error with %q", c.refusal)
	}
	for key, want := range c.want {
		if got := replied.find(key); got != want {
			t.Errorf("%s is %s, not %s", key, got, want)
		}
	}
	for index, each := range replied.Warnings {
		if index >= len(c.warnings) || !strings.Contains(spelt(each), c.warnings[index]) {
			t.Errorf("warning %d is %s", index, spelt(each))
		}
	}
	if len(replied.Warnings) < len(c.warnings) {
		t.Errorf("there is no warning with %q", c.warnings[len(replied.Warnings)])
	}
	if shown := replied.shownText(); strings.Contains(shown, canary) {
		t.Errorf("the secret is shown in %s", shown)
	}
}

// The canary is the value of every secret.
const canary = "hunter2"

// shownText is all of a reply that fleetsim may print, which is all but the values that are masked.
func (r reply) shownText() string {
	r.Changes = append([]resourceChange(nil), r.Changes...)
	for index := range r.Changes {
		each := &r.Changes[index].Change
		each.Before = unmasked(generic(each.Before), generic(each.BeforeSensitive))
		each.After = unmasked(generic(each.After), generic(each.AfterSensitive))
	}
	r.Files = nil
	return encode(r)
}

func unmasked(value, mask any) any {
	switch mask := mask.(type) {
	case bool:
		return nil
	case map[string]any:
		members, _ := value.(map[string]any)
		for name := range members {
			members[name] = unmasked(members[name], mask[name])
		}
	case []any:
		elements, _ := value.([]any)
		for index := range elements {
			elements[index] = unmasked(elements[index], mask[index])
		}
	}
	return value
}

func checkAll(t *testing.T, cases []folderCase) {
	for _, each := range cases {
		t.Run(each.name, each.check)
	}
}
