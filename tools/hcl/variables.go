package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

func (e *evaluator) variableNames(onlySecret bool) []string {
	var names []string
	for _, address := range sortedKeys(e.root.configuration.blocks) {
		if b := e.root.configuration.blocks[address]; b.kind == "variable" && (!onlySecret || isSecret(b)) {
			names = append(names, b.labels[0])
		}
	}
	return names
}

// A declaration that cannot be read may have said that the variable or the output is sensitive.
func isSecret(declared *block) bool {
	return declared.fault != nil || declared.attributes["sensitive"].constantText() == "true" ||
		declared.attributes["ephemeral"].constantText() == "true"
}

func (m *module) variable(declared *block) cty.Value {
	e, name := m.evaluator, declared.labels[0]
	address := joinPath(m.address, "var."+name)
	value := e.remember(address, declared.place, func() cty.Value {
		wanted, problem := e.typeOf(declared)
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
			return e.evaluate(source, e.bareContext)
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
	isNullable := declared.attributes["nullable"].constantText() != "false"
	isGiven := value.Type() != cty.NilType && (isNullable || !value.IsNull())
	switch fallback := declared.attributes["default"]; {
	case isGiven:
		return value, at
	case fallback != nil:
		// A null that gave way to the default may rest on a stand-in.
		return constant("default", fallback).WithSameMarks(orNull(value)), fallback.place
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
