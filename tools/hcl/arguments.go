package main

// A block's arguments as values, with its nested and dynamic blocks as lists of objects.

import (
	"fmt"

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
	if !b.block.hasNested(name) {
		return null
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
		if b.nestedPlaces == nil {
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
	return cty.TupleVal(objects).WithMarks(marks...)
}

// collectionOf returns what a dynamic block is repeated for, or an unknown value.
func (b *body) collectionOf(dynamic *block, path, position string, context *hcl.EvalContext) cty.Value {
	source := dynamic.attributes["for_each"]
	if source == nil || len(dynamic.blocksOfKind("content")) != 1 {
		const message = "a dynamic block needs a `for_each` and one `content` block"
		return faultAt(dynamic.place, message, remedyForSource).value()
	}
	collection := b.evaluator.withoutHandle(b.leafValue(path, position, source, context))
	if collection.IsKnown() && !isCollection(collection) {
		problem := faultAt(source.place, "`for_each` must be a list, a set or a map", remedyForSource)
		problem.standIns = provenanceOf(collection).standIns
		return problem.value()
	}
	if lengthOf(collection) > repetitionsMax {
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
