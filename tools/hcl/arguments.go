package main

// A block's arguments as values, with its nested and dynamic blocks as lists of objects.

import (
	"fmt"
	"sort"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// These are for Terraform itself, and no provider sees them.
var metaArguments = nameSet{"count": true, "for_each": true, "provider": true, "depends_on": true,
	"lifecycle": true, "provisioner": true, "connection": true}

// A body is one instance's view of its block.
type body struct {
	evaluator *evaluator
	address   string
	block     *block
	context   *hcl.EvalContext
	rule      *resourceRule
	// The expressions that have been evaluated, in order, with the `for_each` of dynamic blocks.
	leaves []leaf
	// Where each nested block is, by path.
	nestedPlaces map[string]place
}

type leaf struct {
	// The path has no indices, but the position has: override.instance_type and override[1].instance_type.
	path, position string
	node           *node
}

func (b *block) argumentNames() nameSet {
	names := nameSet{}
	for name := range b.attributes {
		names[name] = true
	}
	for _, inner := range b.blocks {
		names[inner.argument()] = true
	}
	return names
}

func (b *body) writtenNames() nameSet {
	names := b.block.argumentNames()
	for name := range metaArguments {
		delete(names, name)
	}
	return names
}

func (b *body) isBlock(path string) bool {
	_, isWrittenAsOne := b.nestedPlaces[path]
	return isWrittenAsOne || b.rule.blocks[path]
}

// written is null for an argument that is not.
func (b *body) written(name string) cty.Value {
	if metaArguments[name] {
		return null
	}
	if source := b.block.attributes[name]; source != nil {
		return b.leafValue(name, name, source, b.context)
	}
	return b.evaluator.remember(keyFor(b.address, "blocks "+name), b.block.place, func() cty.Value {
		return b.nestedBlocks(b.block, name, name, name, b.context)
	})
}

func (b *body) attribute(name string, _ hcl.Traverser) cty.Value { return b.written(name) }

func (b *body) leafValue(path, position string, source *attribute, context *hcl.EvalContext) cty.Value {
	e := b.evaluator
	return e.remember(joinPath(b.address, position), source.place, func() cty.Value {
		b.leaves = append(b.leaves, leaf{path, position, e.current})
		return e.evaluate(source, context)
	})
}

func (b *body) nestedBlocks(parent *block, name, path, position string, context *hcl.EvalContext) cty.Value {
	var objects []cty.Value
	var marks []cty.ValueMarks
	isWritten := false
	add := func(content *block, context *hcl.EvalContext) {
		b.evaluator.budget.spend(1, content.place)
		here, members := fmt.Sprintf("%s[%d]", position, len(objects)), map[string]cty.Value{}
		for _, inner := range sortedKeys(content.argumentNames()) {
			if source := content.attributes[inner]; source != nil {
				members[inner] = b.leafValue(joinPath(path, inner), joinPath(here, inner), source, context)
			} else {
				members[inner] = b.nestedBlocks(content, inner, joinPath(path, inner), joinPath(here, inner), context)
			}
		}
		objects = append(objects, cty.ObjectVal(members))
	}
	for index, each := range parent.blocks {
		if each.argument() != name {
			continue
		}
		if isWritten = true; b.nestedPlaces == nil {
			b.nestedPlaces = map[string]place{}
		}
		if _, isListed := b.nestedPlaces[path]; !isListed {
			b.nestedPlaces[path] = each.place
		}
		if each.kind != "dynamic" {
			add(each, context)
			continue
		}
		collection := b.collectionOf(each, path, fmt.Sprintf("%s (dynamic %d)", position, index), context)
		if !collection.IsKnown() {
			return collection
		}
		iterator := each.attributes["iterator"].address()
		if iterator == "" {
			iterator = name
		}
		bare, outer := collection.Unmark()
		for entries := bare.ElementIterator(); entries.Next(); {
			key, value := entries.Element()
			add(each.firstBlock("content"), withVariables(context, map[string]cty.Value{
				iterator: cty.ObjectVal(map[string]cty.Value{"key": key, "value": value}).WithMarks(outer)}))
		}
		// Whether there are any blocks may rest on a stand-in, but is no secret.
		for _, mark := range standInsOn(collection) {
			marks = append(marks, cty.NewValueMarks(mark))
		}
	}
	if !isWritten {
		return null
	}
	return cty.TupleVal(objects).WithMarks(marks...)
}

// collectionOf returns what a dynamic block is repeated for, or an unknown value.
func (b *body) collectionOf(dynamic *block, path, position string, context *hcl.EvalContext) cty.Value {
	source := dynamic.attributes["for_each"]
	if source == nil || len(dynamic.blocksOfKind("content")) != 1 {
		return faultAt(dynamic.place, "a dynamic block needs a `for_each` and one `content` block", remedyForSource).value()
	}
	collection := b.leafValue(path, position, source, context)
	if collection.IsKnown() && !isCollection(collection) {
		problem := faultAt(source.place, "`for_each` must be a list, a set or a map", remedyForSource)
		problem.standIns = provenanceOf(collection).standIns
		return problem.value()
	}
	if outerSize(collection) > repetitionsMax+1 {
		return tooManyRepetitions(source).value()
	}
	return collection
}

// inBlocks rebuilds a list of blocks with `change` applied to the members of each.
func inBlocks(blocks cty.Value, change func(index int, members map[string]cty.Value)) cty.Value {
	bare, marks := blocks.Unmark()
	objects := elementsOf(bare)
	for index, object := range objects {
		if members := membersOf(object); isMapping(object) {
			change(index, members)
			objects[index] = cty.ObjectVal(members)
		}
	}
	return cty.TupleVal(objects).WithMarks(marks)
}

// completed gives an argument the provider's defaults, and a set its order.
func (i *instance) completed(path string, value cty.Value) cty.Value {
	if fallback := i.rule.defaults[path]; fallback != nil && value.IsNull() {
		return i.evaluator.valueOf(keyFor(i.address, "default "+path), fallback, i.ruleContext()).WithSameMarks(value)
	}
	if i.isBlock(path) && value.IsNull() {
		return cty.EmptyTupleVal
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
		if _, isRepeated := byText[text]; !isRepeated {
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
				sources += each.node.digest(map[*node]bool{})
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

func (n *node) digest(seen map[*node]bool) string {
	text := jsonOf(n.value)
	if seen[n] || n.value.IsWhollyKnown() {
		return digest(text)
	}
	if seen[n] = true; n.source != nil {
		text += strings.Join(strings.Fields(n.source.text), " ")
	}
	for _, input := range n.inputs {
		text += input.digest(seen)
	}
	return digest(text)
}
