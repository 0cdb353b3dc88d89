package main

// What applying a configuration does to a resource that is there already.

import (
	"crypto/sha1"
	"encoding/hex"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// earlier is the resource at this address on the prior side, or the one that has moved here.
func (i *instance) earlier() priorResource {
	if e := i.evaluator; !i.hasSoughtOnce && e.prior != nil {
		i.hasSoughtOnce = true
		for _, address := range i.formerAddresses() {
			if i.before = e.prior.find(address); i.before != nil {
				break
			}
		}
	}
	return i.before
}

// formerAddresses follows `moved` blocks backwards, and ends with the move that Terraform makes by
// itself when a block gains or loses its `count`.
func (i *instance) formerAddresses() []string {
	const chainMax = 100
	addresses := []string{i.address}
	for next := 0; next < len(addresses) && len(addresses) < chainMax; next++ {
		for m := i.module; m != nil; m = m.parent {
			for _, move := range m.configuration.moved {
				from, to := move.attributes["from"].address(), joinPath(m.address, move.attributes["to"].address())
				if isWithin(addresses[next], to) {
					addresses = append(addresses, joinPath(m.address, from)+addresses[next][len(to):])
				}
			}
		}
	}
	if i.key.IsNull() {
		return append(addresses, i.address+"[0]")
	}
	return append(addresses, strings.TrimSuffix(i.address, "[0]"))
}

// survivor is the earlier resource, unless it is replaced. A data source survives if it asks the same.
func (i *instance) survivor() priorResource {
	if i.earlier() == nil || len(elementsOf(i.replacedBecause())) > 0 {
		return nil
	}
	return i.earlier()
}

func textList(texts []string) cty.Value {
	elements := make([]cty.Value, len(texts))
	for index, text := range texts {
		elements[index] = cty.StringVal(text)
	}
	return cty.TupleVal(elements)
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
	return !isSame(i.updated(name), i.earlier().planned(name))
}

func (i *instance) replacedBecause() cty.Value {
	return i.remember("replaced", func() cty.Value {
		var causes []string
		for _, name := range i.comparedNames() {
			if (i.isData || i.rule.replacedBy[name] || i.rule.replacedBy["*"]) && i.differs(name) {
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
	references := trigger.Variables()
	if len(references) == 0 || len(references[0]) < 2 {
		return "", false
	}
	address, rest := spellSteps(references[0][:2]), references[0][2:]
	if declared := m.configuration.blocks[address]; declared == nil || declared.kind != "resource" {
		return "", false
	}
	x := m.expand(address)
	keys := x.keys
	if index, isIndex := firstStep(rest).(hcl.TraverseIndex); isIndex {
		keys, rest = []string{spellKey(index.Key)}, rest[1:]
	} else if len(references) > 1 {
		keys = []string{spellKey(key)}
	}
	for _, each := range keys {
		target, isThere := x.members[each].(*instance)
		if !isThere || target.earlier() == nil {
			continue
		}
		if name := nameIn(firstStep(rest)); name != "" && !isSame(target.attribute(name, nil), target.earlier().attribute(name, nil)) ||
			name == "" && (target.survivor() == nil || len(elementsOf(target.edited())) > 0) {
			return address, true
		}
	}
	return "", false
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
		return i.carryOver(name, i.configured(name), i.earlier().planned(name))
	})
}

// ignores says whether `ignore_changes` covers the path. Its indices and keys are passed over, so an
// ignored key of a map hides a change of the whole map; the simulation reads no such map.
func (i *instance) ignores(path string) bool {
	source := i.block.firstBlock("lifecycle").attributes["ignore_changes"]
	if source == nil {
		return false
	}
	list, _ := hcl.ExprList(source.syntax)
	for _, entry := range list {
		if ignored := withoutKeys(addressIn(entry)); ignored == path || ignored == "*" {
			return true
		}
	}
	return source.address() == "all"
}

// carryOver returns the earlier value wherever Terraform would see no change, spelt as it was.
func (i *instance) carryOver(path string, value, former cty.Value) cty.Value {
	isStored := i.earlier().isStored()
	switch {
	case i.ignores(path):
		return former
	case value.IsNull() || i.isBlock(path) && isEmpty(value):
		// A state does not tell an argument that was removed from an attribute that was never one.
		isComputed := i.rule.kept[path] || i.rule.attributes[path] != nil || path == "id" || path == "arn" || path == "name"
		if isComputed || isEmpty(former) || isStored && (isZero(former) || !i.rule.hasEffect(path)) {
			return former.WithSameMarks(value)
		}
		return value
	case i.isBlock(path) && isSequence(value) && isSequence(former):
		return i.carryOverBlocks(path, value, former)
	}
	origin := provenanceOf(value)
	var marks []cty.ValueMarks
	if origin.isSecret {
		marks = append(marks, cty.NewValueMarks(sensitive))
	}
	// Against a real value, one that is made up would always look like a change.
	isMadeUp := isStored && !isEmpty(former) && (len(origin.standIns) > 0 || strings.Contains(jsonOf(value), digestPrefix))
	for _, each := range origin.standIns {
		mark := *each
		mark.yieldsToState = isMadeUp
		marks = append(marks, cty.NewValueMarks(&mark))
	}
	if isMadeUp || isSame(value, former) || i.rule.sets[path] && isSame(sorted(value), sorted(former)) || isStored && isHashOf(former, value) {
		return former.WithMarks(marks...)
	}
	return value
}

func (i *instance) carryOverBlocks(path string, blocks, former cty.Value) cty.Value {
	earlier := elementsOf(former)
	merge := func(members map[string]cty.Value, old cty.Value) map[string]cty.Value {
		merged, oldMembers := map[string]cty.Value{}, membersOf(old)
		for _, side := range []map[string]cty.Value{members, oldMembers} {
			for name := range side {
				merged[name] = i.carryOver(joinPath(path, name), orNull(members[name]), orNull(oldMembers[name]))
			}
		}
		i.evaluator.budget.spend(len(merged), i.block.place)
		return merged
	}
	// A set's blocks are in no order, so each is paired with the one that it equals.
	if count := len(elementsOf(blocks)); i.rule.sets[path] {
		matched := 0
		inBlocks(blocks, func(index int, members map[string]cty.Value) {
			for offset := range earlier {
				old := &earlier[(index+offset)%len(earlier)]
				if merged := cty.ObjectVal(merge(members, *old)); isSame(merged, *old) {
					*old, matched = merged, matched+1
					break
				}
			}
		})
		if matched == count && count == len(earlier) {
			return cty.TupleVal(earlier).WithMarks(outerMarks(blocks))
		}
		return blocks
	}
	return inBlocks(blocks, func(index int, members map[string]cty.Value) {
		if index < len(earlier) {
			for name, value := range merge(members, earlier[index]) {
				members[name] = value
			}
		}
	})
}

func sorted(list cty.Value) cty.Value {
	texts := nameSet{}
	for _, element := range elementsOf(list) {
		texts[jsonOf(element)] = true
	}
	if !isSequence(list) || !list.IsWhollyKnown() {
		return list
	}
	return textList(sortedKeys(texts))
}

func isEmpty(value cty.Value) bool {
	text, isText := textOf(value)
	return value.IsNull() || isText && text == "" || isCollection(value) && outerSize(value) == 1
}

// A state holds these for much that is unset.
func isZero(value cty.Value) bool {
	text, _ := textOf(value)
	return text == "0" || text == "false"
}

// Some providers store only the SHA-1 of user data.
func isHashOf(stored, value cty.Value) bool {
	hash, _ := textOf(stored)
	text, _ := textOf(value)
	sum := sha1.Sum([]byte(text))
	return hash == hex.EncodeToString(sum[:])
}

// isSame compares as a provider does, which converts 3 and "3" to one type and takes "" for unset.
func isSame(a, b cty.Value) bool {
	switch {
	case !a.IsKnown() || !b.IsKnown():
		return a.IsKnown() == b.IsKnown()
	case isEmpty(a) || isEmpty(b):
		return isEmpty(a) && isEmpty(b)
	case isMapping(a) && isMapping(b):
		first, second := membersOf(a), membersOf(b)
		for _, side := range []map[string]cty.Value{first, second} {
			for name := range side {
				if !isSame(orNull(first[name]), orNull(second[name])) {
					return false
				}
				delete(second, name)
			}
		}
		return true
	case isSequence(a) && isSequence(b):
		first, second := elementsOf(a), elementsOf(b)
		for index := 0; index < len(first) && len(first) == len(second); index++ {
			if !isSame(first[index], second[index]) {
				return false
			}
		}
		return len(first) == len(second)
	}
	first, isText := textOf(a)
	second, _ := textOf(b)
	return isText && first == second
}
