package main

// Where the values of root variables come from: the environment, files and flags.

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A givenValue is what a root variable is set to. A flag or the environment gives only a text, whose
// meaning depends on the variable's type.
type givenValue struct {
	source *attribute
	text   string
	origin string
}

func isAutomaticVariableFile(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
}

// setVariables applies the sources in Terraform's order, in which a later one wins.
func (e *evaluator) setVariables(flags []variableFlag, readFile func(string) (string, []byte)) {
	for _, entry := range os.Environ() {
		if name, text, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "TF_VAR_") {
			e.given[strings.TrimPrefix(name, "TF_VAR_")] = &givenValue{text: text, origin: name}
		}
	}
	names, _ := e.tree.list(e.disk.folder)
	for _, isFirst := range []bool{true, false} {
		for _, name := range sortedKeys(names) {
			if !names[name] && isAutomaticVariableFile(name) && strings.HasPrefix(name, "terraform.tfvars") == isFirst {
				path := filepath.Join(e.disk.folder, name)
				source, problem := e.readSource(path)
				if problem != nil {
					panic(problem)
				}
				e.addVariableFile(e.tree.nameOf(path), source)
			}
		}
	}
	for _, flag := range flags {
		if flag.IsFile {
			e.addVariableFile(readFile(flag.Text))
		} else if name, text, _ := strings.Cut(flag.Text, "="); !isOverride(name) {
			e.given[name] = &givenValue{text: text, origin: "--var " + name}
		}
	}
}

func (e *evaluator) addVariableFile(name string, source []byte) {
	source, problem := textFrom(name, source)
	var file *block
	if problem == nil && strings.HasSuffix(name, ".json") {
		file = parseJSON(name, source, nil)
		problem = file.fault
	} else if problem == nil {
		file, problem = parseNative(name, source, 1)
	}
	if problem == nil && len(file.blocks) > 0 {
		problem = faultAt(file.blocks[0].place, "a file of variables cannot hold a block", "write NAME = VALUE")
	}
	if problem != nil {
		panic(problem)
	}
	for variable, value := range file.attributes {
		e.given[variable] = &givenValue{source: value}
	}
}

// checkGivenNames follows Terraform: a name that is not declared is an error in a flag, a warning in
// a file, and nothing in the environment.
func (e *evaluator) checkGivenNames() {
	for _, name := range sortedKeys(e.given) {
		given := e.given[name]
		if e.root.configuration.blocks["var."+name] != nil {
			continue
		}
		message := fmt.Sprintf("there is no variable `%s`", shorten(name, 60))
		help := "remove it, or use one of: " + shorten(strings.Join(e.variableNames(false), ", "), 300)
		if given.source != nil {
			e.report.warn(message, skippedWarning, given.source.place, message+", so this is not used", help)
		} else if strings.HasPrefix(given.origin, "--") {
			e.report.fail(faultAt(place{}, "--var: "+message, help))
		}
	}
}

// attributeFromText reads a flag's text as an expression, or else takes it as it is.
func attributeFromText(text, origin string, isExpression bool) *attribute {
	if !isExpression {
		return literalAttribute(cty.StringVal(text), place{})
	}
	syntax, problems := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if !problems.HasErrors() {
		_, problems = syntax.Value(nil)
	}
	if problems.HasErrors() {
		panic(faultAt(place{}, origin+": this is not a value in Terraform's syntax",
			`write a list as in ["a","b"] and a map as in {a=1}, within single quotes`))
	}
	return &attribute{syntax: syntax, text: text}
}
