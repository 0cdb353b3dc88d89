package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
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
			if isAutomaticVariableFile(name) && strings.HasPrefix(name, "terraform.tfvars") == isFirst {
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

func (e *evaluator) variableNames(onlySecret bool) []string {
	var names []string
	for _, address := range sortedKeys(e.root.configuration.blocks) {
		if b := e.root.configuration.blocks[address]; b.kind == "variable" && (!onlySecret || isSecret(b)) {
			names = append(names, b.labels[0])
		}
	}
	return names
}

// A declaration that cannot be read may have said that the variable is sensitive.
func isSecret(variable *block) bool {
	return variable.fault != nil || variable.attributes["sensitive"].constantText() == "true" ||
		variable.attributes["ephemeral"].constantText() == "true"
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

func (m *module) variable(declared *block) cty.Value {
	e, name := m.evaluator, declared.labels[0]
	address := joinPath(m.address, "var."+name)
	value := e.remember(address, declared.place, func() cty.Value {
		wanted, problem := typeOf(declared)
		if problem != nil {
			return problem.value()
		}
		value, at := m.valueFor(declared, wanted)
		conformed, err := wanted.conform(value)
		if err != nil {
			problem := faultAt(at, fmt.Sprintf("the value of `%s` does not fit its type", address), remedyForSource)
			// The reason names the keys of a map, which may be secret too.
			origin := provenanceOf(value)
			if !isSecret(declared) && !origin.isSecret {
				problem.message += ": " + err.Error()
			}
			problem.standIns = origin.standIns
			return problem.value()
		}
		if isSecret(declared) {
			return conformed.Mark(sensitive)
		}
		return conformed
	})
	if problem := m.failedValidation(declared, address, value); problem != nil {
		return problem.value()
	}
	return value
}

// valueFor also returns where the value is written.
func (m *module) valueFor(declared *block, wanted constraint) (cty.Value, place) {
	e, name := m.evaluator, declared.labels[0]
	constant := func(purpose string, source *attribute) cty.Value {
		return e.remember(keyFor(joinPath(m.address, "var."+name), purpose), source.place, func() cty.Value {
			e.current.isSecret = isSecret(declared)
			return e.evaluate(source, (&scope{evaluator: e}).context())
		})
	}
	value, at := cty.NilVal, declared.place
	if m.parent != nil && m.call.attributes[name] != nil {
		value, at = m.passed(name), m.call.attributes[name].place
	} else if given := e.given[name]; m.parent == nil && given != nil {
		source := given.source
		if source == nil {
			isExpression := declared.attributes["type"] != nil && !wanted.Type.IsPrimitiveType()
			source = attributeFromText(given.text, given.origin, isExpression)
		} else {
			at = source.place
		}
		value = constant("given", source)
	}
	isGiven := value.Type() != cty.NilType && !(value.IsNull() && declared.attributes["nullable"].constantText() == "false")
	switch fallback := declared.attributes["default"]; {
	case isGiven:
		return value, at
	case fallback != nil:
		return constant("default", fallback), fallback.place
	case m.parent != nil:
		return faultAt(m.call.place, fmt.Sprintf("this call gives `%s` no value", name), remedyForSource).value(), at
	}
	return e.standInForVariable(declared, wanted), at
}

// failedValidation counts only a condition that is known to be false, and rests on no stand-in.
func (m *module) failedValidation(declared *block, address string, value cty.Value) *fault {
	e := m.evaluator
	for index, rule := range declared.blocksOfKind("validation") {
		key := keyFor(address, fmt.Sprint("validation ", index))
		// A condition reads the variable, which leads back here.
		if n := e.nodes[key]; n != nil && !n.isDone || rule.attributes["condition"] == nil || !value.IsKnown() {
			return nil
		}
		holds := e.valueOf(key, rule.attributes["condition"], m.context())
		if text, _ := textOf(holds); text == "false" && len(provenanceOf(holds, value).standIns) == 0 {
			return faultAt(rule.place, fmt.Sprintf("the value of `%s` fails this validation", address),
				"give it a value that passes")
		}
	}
	return nil
}

var workspaceName = regexp.MustCompile(`^[\w.-]+$`)

func (e *evaluator) workspace(at place) cty.Value {
	const address = "terraform.workspace"
	return e.remember(address, at, func() cty.Value {
		if value, isGiven := e.overrideOf(address); isGiven {
			return value
		}
		selected, _ := e.readSource(filepath.Join(e.disk.folder, ".terraform", "environment"))
		for _, name := range []string{os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected))} {
			if workspaceName.MatchString(name) {
				return cty.StringVal(name)
			}
		}
		return (&standIn{place: at, address: address, reason: "is not selected"}).of(cty.StringVal("default"))
	})
}
