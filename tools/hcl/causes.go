package main

// Finds the line that is to blame for a changed argument, which may be far from the argument: in a
// local, in a module's call, or in a .tfvars file.

import (
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// edits gives a place for each path whose value differs from the prior side's.
func (i *instance) edits() map[string]place {
	edits := map[string]place{}
	changed := nameSet{}
	for _, name := range append(elementsOf(i.edited()), elementsOf(i.replacedBecause())...) {
		i.addChangedPaths(name.AsString(), i.planned(name.AsString()), i.earlier().planned(name.AsString()), changed)
	}
	before, hasSource := i.earlier().(*instance)
	for _, each := range i.leaves {
		if _, isFound := edits[each.path]; isFound || !changed[each.path] {
			continue
		}
		if !hasSource {
			edits[each.path] = each.node.source.place
			continue
		}
		old := before.evaluator.nodes[joinPath(before.address, each.position)]
		if old != nil && isSame(old.value, each.node.value) {
			continue
		}
		if edits[each.path] = blame(each.node, before.evaluator); edits[each.path].File == "" {
			edits[each.path] = each.node.source.place
		}
	}
	// An argument that is no longer written has no line, so its block's is given.
	for _, path := range sortedKeys(changed) {
		if !strings.Contains(path, ".") && !i.writtenNames()[path] {
			edits[path] = i.block.place
		}
	}
	return edits
}

func (i *instance) addChangedPaths(path string, value, former cty.Value, changed nameSet) {
	if isSame(value, former) {
		return
	}
	changed[path] = true
	if !i.isBlock(path) {
		return
	}
	earlier := elementsOf(former)
	for index, each := range elementsOf(value) {
		old := map[string]cty.Value{}
		if index < len(earlier) {
			old = membersOf(earlier[index])
		}
		for name, member := range membersOf(each) {
			i.addChangedPaths(joinPath(path, name), member, orNull(old[name]), changed)
		}
	}
}

// blame follows the inputs that differ until it meets a text that does. It returns no place if it
// meets none, as when the change is in a flag.
func blame(n *node, before *evaluator) place {
	if n.blamed != nil {
		return *n.blamed
	}
	n.blamed = &place{}
	old := before.nodes[n.key]
	if old != nil && old.isDone && isSame(n.value, old.value) {
		return place{}
	}
	if n.source != nil && n.source.File != "" {
		if old == nil || old.source == nil {
			*n.blamed = n.source.place
		} else if at, differs := firstDifference(n.source, old.source); differs {
			*n.blamed = at
		}
	}
	for index := 0; index < len(n.inputs) && n.blamed.File == ""; index++ {
		*n.blamed = blame(n.inputs[index], before)
	}
	return *n.blamed
}

// firstDifference pays no heed to how the lines are aligned.
func firstDifference(now, then *attribute) (place, bool) {
	squeezed := func(line string) string { return strings.Join(strings.Fields(line), "") }
	lines, oldLines := strings.Split(now.text, "\n"), strings.Split(then.text, "\n")
	for index, line := range lines {
		if index >= len(oldLines) || squeezed(line) != squeezed(oldLines[index]) {
			if index == 0 {
				return now.place, true
			}
			return place{File: now.File, Line: now.Line + index, Column: 1}, true
		}
	}
	return now.place, len(lines) != len(oldLines)
}
