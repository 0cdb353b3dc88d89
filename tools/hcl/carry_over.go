package main

// Which of its earlier values a resource keeps when it is changed in place.

import (
	"crypto/sha1"
	"encoding/hex"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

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
		isComputed := i.rule.kept[path] || i.rule.attributes[path] != nil ||
			path == "id" || path == "arn" || path == "name"
		if isComputed || isEmpty(former) || isStored && (isZero(former) || !i.rule.hasEffect(path)) {
			return former.WithSameMarks(value)
		}
		return value
	case !value.IsWhollyKnown() && !i.isBlock(path):
		// The fault must be reported, whatever was there before.
		return value
	case i.isBlock(path) && isSequence(value) && isSequence(former):
		return i.carryOverBlocks(path, value, former)
	}
	// The earlier value's marks would make a warning point into the earlier side.
	if !isStored && jsonOf(value) == jsonOf(former) {
		return value
	}
	origin := provenanceOf(value)
	var marks []cty.ValueMarks
	if origin.isSecret {
		marks = append(marks, cty.NewValueMarks(sensitive))
	}
	// Against a real value, one that is made up would always look like a change.
	isMadeUp := isStored && !isEmpty(former) &&
		(len(origin.standIns) > 0 || strings.Contains(jsonOf(value), digestPrefix))
	for _, each := range origin.standIns {
		mark := *each
		mark.yieldsToState = isMadeUp
		marks = append(marks, cty.NewValueMarks(&mark))
	}
	isSameSet := i.rule.sets[path] && isSame(sorted(value), sorted(former))
	if isMadeUp || isSameSet || isSame(value, former) || isStored && isHashOf(former, value) {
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
				merged[name] = null
			}
		}
		for _, name := range sortedKeys(merged) {
			merged[name] = i.carryOver(joinPath(path, name), orNull(members[name]), orNull(oldMembers[name]))
		}
		i.evaluator.budget.spend(stepsPerNode*len(merged), i.block.place)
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
	if !isSequence(list) || !list.IsWhollyKnown() {
		return list
	}
	texts := nameSet{}
	for _, element := range elementsOf(list) {
		texts[jsonOf(element)] = true
	}
	return textList(sortedKeys(texts))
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
