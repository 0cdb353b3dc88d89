package main

// What a provider makes of the arguments that are written: its defaults and its sets.

import (
	"fmt"
	"sort"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// completed gives an argument the provider's defaults, and a set its order.
func (i *instance) completed(path string, value cty.Value) cty.Value {
	if fallback := i.rule.defaults[path]; fallback != nil && value.IsNull() {
		return i.evaluator.valueOf(keyFor(i.address, "default "+path), fallback, i.ruleContext()).WithSameMarks(value)
	}
	if i.isBlock(path) && value.IsNull() {
		return cty.EmptyTupleVal.WithSameMarks(value)
	}
	if i.isBlock(path) && isSequence(value) {
		value = inBlocks(value, func(_ int, members map[string]cty.Value) {
			for inner := range i.rule.defaults {
				if name := lastName(inner); inner == joinPath(path, name) {
					members[name] = orNull(members[name])
				}
			}
			for _, name := range sortedKeys(members) {
				members[name] = i.completed(joinPath(path, name), members[name])
			}
		})
	}
	if i.rule.sets[path] && isSequence(value) {
		return asSet(value)
	}
	return value
}

// asSet sorts as a plan does. Ids that are not known yet cannot be sorted, and keep their order.
func asSet(list cty.Value) cty.Value {
	bare, marks := list.Unmark()
	var texts []string
	byText := map[string]cty.Value{}
	for _, element := range flattened(bare) {
		text := jsonOf(element)
		if !element.IsWhollyKnown() {
			text = fmt.Sprint(idPrefix, len(texts))
		}
		if first, isRepeated := byText[text]; isRepeated {
			byText[text] = first.WithSameMarks(element)
		} else {
			texts, byText[text] = append(texts, text), element
		}
	}
	if !strings.Contains(strings.Join(texts, ""), idPrefix) {
		sort.Strings(texts)
	}
	elements := make([]cty.Value, len(texts))
	for index, text := range texts {
		elements[index] = byText[text]
	}
	return cty.TupleVal(elements).WithMarks(marks)
}

// flattened is for Terraform 0.11, in which a list within a list was spliced in.
func flattened(value cty.Value) []cty.Value {
	if !isSequence(value) {
		return []cty.Value{value}
	}
	var all []cty.Value
	for _, element := range elementsOf(value) {
		all = append(all, flattened(element)...)
	}
	return all
}

// withoutIdleFaults exchanges a faulty argument without effect, such as user data, for a digest of
// what it is made from. So an edit of it still makes a new template version.
func (i *instance) withoutIdleFaults(path string, value cty.Value) cty.Value {
	if value.IsWhollyKnown() {
		return value
	}
	if !i.rule.hasEffect(path) || i.rule.role == "" {
		sources := ""
		for _, each := range i.leaves {
			if isWithin(each.path, path) {
				sources += each.node.digest()
			}
		}
		return cty.StringVal(digestPrefix + digest(sources))
	}
	if !i.isBlock(path) || !isSequence(value) {
		return value
	}
	return inBlocks(value, func(_ int, members map[string]cty.Value) {
		for name, member := range members {
			members[name] = i.withoutIdleFaults(joinPath(path, name), member)
		}
	})
}

const digestPrefix = idPrefix + "digest-"
