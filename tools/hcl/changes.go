package main

// What applying a configuration does to a resource that is there already.

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// survivor is the earlier resource, unless it is replaced. A data source survives if it asks the same.
func (i *instance) survivor() priorResource {
	if i.earlier() == nil || i.earlier().isTainted() || lengthOf(i.replacedBecause()) > 0 {
		return nil
	}
	return i.earlier()
}

// comparedNames are the arguments of both sides.
func (i *instance) comparedNames() []string {
	names := i.argumentNames()
	// A state also holds a data source's results, which are no arguments.
	if before := i.earlier(); !before.isStored() || !i.isData && i.rule.role != "" {
		for name := range before.argumentNames() {
			names[name] = true
		}
	}
	return sortedKeys(names)
}

func (i *instance) differs(name string) bool {
	return !i.isIdleDefault(name) && !isSame(i.updated(name), i.earlier().planned(name))
}

// isIdleDefault is true of an argument such as `region` that is not written, against a state. That may
// be from an older provider, which lacks it, or from one that found it in the environment.
func (i *instance) isIdleDefault(name string) bool {
	return i.earlier().isStored() && i.rule.defaults[name] != nil && !i.rule.hasEffect(name) && i.written(name).IsNull()
}

// movesRegion is false if either side leaves its region to the environment.
func (i *instance) movesRegion() bool {
	now := i.certainRegion()
	if now == "" || i.ignores("region") {
		return false
	}
	former := i.earlier().certainRegion()
	return former != "" && former != now
}

func (i *instance) replacedBecause() cty.Value {
	return i.remember("replaced", func() cty.Value {
		var causes []string
		for _, name := range i.comparedNames() {
			isFixed := i.isData || i.rule.replacedBy[name] || i.rule.replacedBy["*"]
			if isFixed && i.differs(name) || name == "region" && i.movesRegion() {
				causes = append(causes, name)
			}
		}
		if triggers := i.block.firstBlock("lifecycle").attributes["replace_triggered_by"]; triggers != nil {
			list, _ := hcl.ExprList(triggers.syntax)
			for _, trigger := range list {
				if address, hasChanged := i.module.hasChanged(trigger, i.key); hasChanged {
					causes = append(causes, address)
				}
			}
		}
		return textList(causes)
	})
}

// hasChanged judges an entry of `replace_triggered_by`. An index that is not written out can only be
// count.index or each.key, and so is `key`.
func (m *module) hasChanged(trigger hcl.Expression, key cty.Value) (string, bool) {
	steps := stepsOfTrigger(trigger, key)
	if len(steps) < 2 {
		return "", false
	}
	address, rest := spellSteps(steps[:2]), steps[2:]
	if declared := m.configuration.blocks[address]; declared == nil || declared.kind != "resource" {
		return "", false
	}
	x := m.expand(address)
	keys := x.keys
	if index, isIndex := firstStep(rest).(hcl.TraverseIndex); isIndex {
		keys, rest = []string{spellKey(index.Key)}, rest[1:]
	}
	m.evaluator.budget.spend(len(keys), placeOf(trigger.Range()))
	for _, each := range keys {
		if target, isThere := x.members[each].(*instance); isThere && target.changesAt(rest) {
			return address, true
		}
	}
	return "", false
}

func stepsOfTrigger(trigger hcl.Expression, key cty.Value) hcl.Traversal {
	var steps hcl.Traversal
	switch node := trigger.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return append(steps, node.Traversal...)
	case *hclsyntax.RelativeTraversalExpr:
		return append(stepsOfTrigger(node.Source, key), node.Traversal...)
	case *hclsyntax.IndexExpr:
		return append(stepsOfTrigger(node.Collection, key), hcl.TraverseIndex{Key: key})
	}
	return nil
}

// changesAt says whether an update or a replacement changes what the steps lead to. A resource that
// is only created triggers nothing.
func (i *instance) changesAt(steps hcl.Traversal) bool {
	if i.earlier() == nil || i.survivor() != nil && lengthOf(i.edited()) == 0 {
		return false
	}
	name := nameIn(firstStep(steps))
	if name == "" {
		return true
	}
	read := func(resource attributeSource) cty.Value {
		value, _ := i.evaluator.traverse(resource.attribute(name, firstStep(steps[1:])), steps[1:])
		return value
	}
	return !isSame(read(i), read(i.earlier()))
}

// edited names the arguments that an update in place changes.
func (i *instance) edited() cty.Value {
	return i.remember("edited", func() cty.Value {
		var names []string
		if i.survivor() != nil {
			for _, name := range i.comparedNames() {
				if i.differs(name) {
					names = append(names, name)
				}
			}
		}
		return textList(names)
	})
}

// planned is an argument's value after the apply.
func (i *instance) planned(name string) cty.Value {
	// A data source is read anew, so nothing of it is carried over.
	if i.isData || i.survivor() == nil {
		return i.configured(name)
	}
	return i.updated(name)
}

// updated is its value if the resource is changed in place.
func (i *instance) updated(name string) cty.Value {
	return i.remember("updated "+name, func() cty.Value {
		former := i.earlier().planned(name)
		if i.isIdleDefault(name) && !former.IsNull() {
			return former
		}
		return i.carryOver(name, i.configured(name), former)
	})
}
