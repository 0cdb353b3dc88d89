package main

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Every id that is made up begins with this, which the importer knows.
const idPrefix = "stand-in:"

const knownAfterApply = "is known only after apply"

// An instance is one resource or data source.
type instance struct {
	body
	repetition
	module    *module
	expansion *expansion
	isData    bool
	kind      string
	label     string

	before        priorResource
	hasSoughtOnce bool
	inRules       *hcl.EvalContext
}

func (m *module) newInstance(declared *block, each repetition, from *expansion) *instance {
	e, kind, isData := m.evaluator, declared.labels[0], declared.kind == "data"
	return &instance{
		body: body{evaluator: e, address: from.address + spellKey(each.key), block: declared,
			context: each.context, rule: e.rules.forResource(kind, isData)},
		repetition: each, module: m, expansion: from, isData: isData, kind: kind,
		label: labelFrom(m.label, declared.labels[1], each.keyText()),
	}
}

func (i *instance) remember(purpose string, compute func() cty.Value) cty.Value {
	return i.evaluator.remember(keyFor(i.address, purpose), i.block.place, compute)
}

// argumentNames are those that are written or have a default.
func (i *instance) argumentNames() nameSet {
	names := i.writtenNames()
	for path := range i.rule.defaults {
		if !strings.Contains(path, ".") {
			names[path] = true
		}
	}
	return names
}

// configured is an argument as the provider would get it for a new resource.
func (i *instance) configured(name string) cty.Value {
	return i.remember("configured "+name, func() cty.Value {
		return i.withoutIdleFaults(name, i.completed(name, i.written(name)))
	})
}

// attribute is what a reference to the instance reads.
func (i *instance) attribute(name string, next hcl.Traverser) cty.Value {
	value := i.known(name)
	isComputed := i.rule.standIns[name] != nil || name == "name" || i.rule.kept[name]
	if !value.IsNull() || !isComputed && i.writtenNames()[name] {
		return value
	}
	before := i.survivor()
	if before != nil && (before.isStored() || !i.isData) {
		if value := before.attribute(name, next); !value.IsNull() {
			return value
		}
	}
	unknown := unknownObject{i.evaluator, standIn{place: i.block.place, address: i.address}, i.currentLabel()}
	switch {
	case i.isData:
		unknown.mark.reason = "is looked up in the cloud"
	case name == "id" || name == "arn":
		return i.id()
	case name == "name":
		return i.generatedName()
	default:
		unknown.mark.reason = knownAfterApply
	}
	return unknown.guess(name, next, i.rule.standIns[name], i.ruleContext)
}

// known is an argument, or an attribute that a rule is certain of. It is null for anything else.
func (i *instance) known(name string) cty.Value {
	// A reference must meet the fault, and not the digest that stands for it in the plan.
	if written := i.written(name); !written.IsWhollyKnown() {
		return written
	}
	value := i.planned(name)
	source := i.rule.attributes[name]
	if source == nil || !i.configured(name).IsNull() {
		return value
	}
	if before := i.survivor(); before != nil && before.isStored() && !strings.Contains(source.text, "prior.") {
		if stored := before.attribute(name, nil); !stored.IsNull() {
			return stored
		}
	}
	return i.evaluator.valueOf(keyFor(i.address, "computed "+name), source, i.ruleContext())
}

func (i *instance) whole() cty.Value {
	return i.remember("whole", func() cty.Value {
		members := map[string]cty.Value{}
		names := i.writtenNames()
		for name := range i.rule.attributes {
			names[name] = true
		}
		names["id"] = true
		for _, name := range sortedKeys(names) {
			members[name] = i.attribute(name, nil)
		}
		return i.evaluator.handleTo(i.address, i, members)
	})
}

// id stays the same for as long as the resource does, and so changes when it is replaced.
func (i *instance) id() cty.Value {
	id := cty.StringVal(idPrefix + i.address)
	if before := i.survivor(); before != nil && !i.isData {
		id = before.attribute("id", nil)
	} else if i.evaluator.prior != nil && i.expansion != nil && !i.isData {
		id = cty.StringVal(idPrefix + i.address + " (new)")
	}
	if text, isText := textOf(id); isText {
		i.evaluator.byID[text] = i
	}
	return id
}

// generatedName is unique, as the provider's is. It reads better than the id inside other names.
func (i *instance) generatedName() cty.Value {
	id, _ := textOf(i.id())
	name := i.label + "-" + digest(id)[:6]
	i.evaluator.generatedNames[name] = id
	return cty.StringVal(name)
}

// currentLabel goes into made-up values, which must change if the real ones would.
func (i *instance) currentLabel() string {
	if i.earlier() != nil && i.survivor() == nil {
		return i.label + "-new"
	}
	// A move changes nothing in the cloud.
	if before, isFolder := i.earlier().(*instance); isFolder {
		return before.label
	}
	return i.label
}

// knownOnly is `self` in a rule, for which nothing is made up that the rule does not make up itself.
type knownOnly struct{ *instance }

func (k knownOnly) attribute(name string, next hcl.Traverser) cty.Value {
	// The rule for an attribute may ask whether it is written.
	for _, key := range []string{keyFor(k.address, "computed "+name), keyFor(joinPath(k.address, name), "guess")} {
		if n := k.evaluator.nodes[key]; n != nil && !n.isDone {
			return null
		}
	}
	if name == "name" && !k.isData || k.rule.standIns[name] != nil {
		return k.instance.attribute(name, next)
	}
	return k.known(name)
}

// priorOnly is `prior` in a rule.
type priorOnly struct{ *instance }

func (p priorOnly) attribute(name string, _ hcl.Traverser) cty.Value {
	if before := p.survivor(); before != nil {
		return before.known(name)
	}
	return null
}

func (i *instance) ruleContext() *hcl.EvalContext {
	if i.inRules != nil {
		return i.inRules
	}
	e, provider := i.evaluator, i.providerName()
	handle := func(name string, source attributeSource) cty.Value {
		return e.handleTo(keyFor(i.address, name), source, nil)
	}
	i.inRules = e.contextForRule(i.rule.locals, map[string]func() cty.Value{
		"self":          func() cty.Value { return handle("self", knownOnly{i}) },
		"prior":         func() cty.Value { return handle("prior", priorOnly{i}) },
		"provider":      func() cty.Value { return handle("provider", i.module.providerArguments(provider)) },
		"region":        func() cty.Value { return i.module.region(i.rule.provider, provider) },
		"stated_region": func() cty.Value { return i.module.statedRegion(i.rule.provider, provider, i.block.place) },
		"label":         func() cty.Value { return cty.StringVal(i.currentLabel()) },
		"is_new":        func() cty.Value { return cty.BoolVal(i.survivor() == nil) },
		"is_applied":    func() cty.Value { return cty.BoolVal(e.isPrior) },
		"id":            i.id,
		"edited":        i.edited,
	})
	return i.inRules
}
