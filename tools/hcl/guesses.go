package main

// How the value of a stand-in is chosen.

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// guessByName tries the rules of the folder's provider, and then the neutral ones.
func (e *evaluator) guessByName(name, label string, fits func(cty.Value) bool) (cty.Value, bool) {
	provider := e.mainProvider()
	context := e.contextForRule(nil, map[string]func() cty.Value{
		"label":  func() cty.Value { return cty.StringVal(label) },
		"region": func() cty.Value { return e.root.region(provider, provider.name) },
	})
	name = strings.ToLower(strings.ReplaceAll(name, "-", "_"))
	for _, each := range []*providerRule{provider, e.rules.neutral()} {
		for index, rule := range each.standIns {
			if !rule.name.MatchString(name) {
				continue
			}
			value := e.valueOf(keyFor(label, fmt.Sprint(each.name, " stand-in ", index)), rule.value, context)
			if value.IsWhollyKnown() && fits(value) {
				return value, true
			}
		}
	}
	return cty.NilVal, false
}

// mainProvider is the one whose groups the folder holds.
func (e *evaluator) mainProvider() *providerRule {
	for _, resourceType := range sortedKeys(e.typesUnder(e.root.configuration, "")) {
		if e.rules.roleOf(resourceType) == roleGroup {
			return e.rules.providerOf(resourceType)
		}
	}
	return e.rules.providers[0]
}

func (e *evaluator) standInForVariable(declared *block, wanted constraint) cty.Value {
	name := declared.labels[0]
	mark := &standIn{place: declared.place, address: "var." + name, reason: "has no value",
		alternative: "a --var-file that sets it"}
	value := e.guessOfType(mark, name, labelFrom(name), wanted)
	if !value.IsKnown() {
		return value
	}
	return mark.of(value)
}

func (e *evaluator) guessOfType(mark *standIn, name, label string, wanted constraint) cty.Value {
	fits := func(value cty.Value) bool {
		_, err := wanted.conform(value)
		return err == nil
	}
	if !wanted.Type.IsObjectType() {
		if value, isFound := e.guessByName(name, label, fits); isFound {
			return value
		}
	}
	switch {
	case wanted.Type == cty.Bool:
		return cty.False
	case wanted.Type == cty.Number:
		mark.value = cty.Zero
		problem := faultAt(mark.place, fmt.Sprintf("`%s` has no value", mark.address), "")
		problem.standIns = []*standIn{mark}
		return problem.value()
	case wanted.Type.IsObjectType():
		members := map[string]cty.Value{}
		for _, inner := range sortedKeys(wanted.Type.AttributeTypes()) {
			if !wanted.Type.AttributeOptional(inner) {
				part := wanted.part(inner, wanted.Type.AttributeType(inner))
				members[inner] = e.guessOfType(mark, inner, labelFrom(label, inner), part)
			}
		}
		return cty.ObjectVal(members)
	case wanted.Type.IsMapType():
		return cty.EmptyObjectVal
	case wanted.Type.IsCollectionType() && wanted.Type.ElementType() == cty.String:
		mark.isOpaque = true
		return cty.TupleVal([]cty.Value{cty.StringVal(label)})
	case wanted.Type.IsCollectionType() || wanted.Type.IsTupleType():
		return cty.EmptyTupleVal
	}
	mark.isOpaque = true
	return cty.StringVal(label)
}

// unknownObject stands for a data source's results, a module's outputs, or an object among them.
// Its attributes take whichever shape the expression that reads them expects.
type unknownObject struct {
	evaluator *evaluator
	// Each attribute's mark is made from this one.
	mark  standIn
	label string
}

func (o unknownObject) part(name string) unknownObject {
	if plainWord.MatchString(name) && !strings.ContainsAny(name, ".=") {
		o.mark.address = joinPath(o.mark.address, name)
	} else {
		o.mark.address += spellKey(cty.StringVal(name))
	}
	o.label = labelFrom(o.label, name)
	return o
}

func (o unknownObject) attribute(name string, next hcl.Traverser) cty.Value {
	e, part := o.evaluator, o.part(name)
	if value, isGiven := e.overrideOf(part.mark.address); isGiven {
		return value
	}
	fits := func(value cty.Value) bool {
		if next == nil {
			return true
		}
		bare, _ := value.Unmark()
		_, problems := next.TraversalStep(bare)
		return !problems.HasErrors()
	}
	if value, isFound := e.guessByName(name, part.label, fits); isFound {
		return part.mark.of(value)
	}
	index, isIndex := next.(hcl.TraverseIndex)
	if isIndex && index.Key.Type() == cty.Number {
		const mostElements = 8
		var elements []cty.Value
		for count := 0; count < mostElements; count++ {
			elements = append(elements, cty.StringVal(labelFrom(part.label, fmt.Sprint(count))))
		}
		part.mark.isOpaque = true
		return part.mark.of(cty.TupleVal(elements))
	}
	// A remote state's `outputs` is often kept in a local, and read from there.
	if next != nil || name == "outputs" {
		return e.handleTo(part.mark.address, part, nil)
	}
	part.mark.isOpaque = true
	return part.mark.of(cty.StringVal(part.label))
}

// guess is the attribute as a rule makes it up, or else as its name suggests.
func (o unknownObject) guess(
	name string, next hcl.Traverser, rule *attribute, context func() *hcl.EvalContext,
) cty.Value {
	e, part := o.evaluator, o.part(name)
	if rule == nil {
		return o.attribute(name, next)
	}
	return e.remember(keyFor(part.mark.address, "guess"), o.mark.place, func() cty.Value {
		value := e.evaluate(rule, context())
		_, isGiven := e.overrideOf(part.mark.address)
		if isGiven {
			e.checkOverride(part.mark, value)
		}
		if isGiven || value.IsNull() {
			return o.attribute(name, next)
		}
		if value.IsWhollyKnown() {
			return part.mark.of(value)
		}
		problem := *e.current.faultBehind(value)
		if problem.File == "" {
			part.mark.value = o.attribute(name, next)
			problem = fault{place: o.mark.place, standIns: []*standIn{&part.mark},
				message: fmt.Sprintf("`%s` %s, and no stand-in fits its arguments", part.mark.address, o.mark.reason)}
		}
		return problem.value()
	})
}

// callArguments lets a rule read the arguments of a module that is not downloaded.
type callArguments struct{ *module }

func (c callArguments) attribute(name string, _ hcl.Traverser) cty.Value {
	if c.call.attributes[name] == nil {
		return null
	}
	return c.passed(name)
}

func (m *module) unknownOutputs() unknownObject {
	return unknownObject{m.evaluator, standIn{place: m.call.place, address: m.address,
		reason: "comes from a module that is not downloaded", alternative: "run `terraform get`"}, m.label}
}

func (m *module) standInForOutput(name string, next hcl.Traverser) cty.Value {
	e, outputs := m.evaluator, m.unknownOutputs()
	rule := e.rules.forModule(m.call.attributes["source"].constantText())
	if rule == nil {
		return outputs.attribute(name, next)
	}
	context := func() *hcl.EvalContext {
		return e.contextForRule(rule.locals, map[string]func() cty.Value{
			"self":   func() cty.Value { return e.handleTo(keyFor(m.address, "arguments"), callArguments{m}, nil) },
			"label":  func() cty.Value { return cty.StringVal(m.label) },
			"region": func() cty.Value { return m.region(rule.provider, rule.provider.name) },
		})
	}
	if certain := rule.attributes[name]; certain != nil {
		return e.valueOf(joinPath(m.address, name), certain, context())
	}
	return outputs.guess(name, next, rule.standIns[name], context)
}
