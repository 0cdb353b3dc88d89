package main

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

// jsonReader turns Terraform's JSON syntax into the native one's tree.
type jsonReader struct {
	source []byte
	rules  *rules
	// The first syntax error in the top-level block that is being read.
	problem *fault
}

// How many labels each kind of block has.
var labelCounts = map[string]int{
	"resource": 2, "data": 2, "module": 1, "variable": 1, "output": 1, "provider": 1, "dynamic": 1}

// How a JSON string is meant.
type stringMeaning int

const (
	asTemplate stringMeaning = iota
	asLiteral
	asExpression
)

// The strings that are not templates, by the kind of their block and their argument's name.
var stringMeanings = map[string]stringMeaning{
	"variable.default": asLiteral, "variable.description": asLiteral, "variable.type": asExpression,
	"lifecycle.ignore_changes": asExpression, "lifecycle.replace_triggered_by": asExpression,
}

// parseJSON reads a .tf.json file or, without rules, a .tfvars.json file.
func parseJSON(name string, source []byte, rules *rules) *block {
	root, problems := hcljson.ParseExpression(source, name)
	if problems.HasErrors() {
		// The detail of a JSON error quotes the word that is wrong, which may be a secret.
		problems[0].Detail = ""
		return &block{fault: syntaxFault(problems, source, true)}
	}
	reader := jsonReader{source: source, rules: rules}
	file := &block{attributes: map[string]*attribute{}}
	reader.eachMember(root, func(key string, value hcl.Expression, at place) {
		if rules == nil {
			file.attributes[key] = reader.attribute(value, asLiteral, at)
		} else {
			file.blocks = append(file.blocks, reader.blocks(&block{place: at, kind: key}, value, nil, "")...)
		}
	})
	file.fault = reader.problem
	return file
}

// eachMember takes an object, or a list of them.
func (r *jsonReader) eachMember(object hcl.Expression, visit func(string, hcl.Expression, place)) {
	for _, each := range r.objectsIn(object) {
		pairs, _ := hcl.ExprMap(each)
		for _, pair := range pairs {
			if key := literalText(pair.Key); key != "//" {
				visit(key, pair.Value, placeOf(pair.Key.Range()))
			}
		}
	}
}

func (r *jsonReader) opensWith(expression hcl.Expression, letter byte) bool {
	return r.source[expression.Range().Start.Byte] == letter
}

func (r *jsonReader) objectsIn(expression hcl.Expression) []hcl.Expression {
	objects := []hcl.Expression{expression}
	if r.opensWith(expression, '[') {
		objects, _ = hcl.ExprList(expression)
	}
	for _, each := range objects {
		if !r.opensWith(each, '{') {
			r.note(errorAt(each.Range(), "this must be a JSON object"))
			return nil
		}
	}
	return objects
}

func (r *jsonReader) note(problems hcl.Diagnostics) {
	if r.problem == nil && problems.HasErrors() {
		r.problem = faultFrom(problems, false)
	}
}

// blocks reads the labels that `header` still lacks, and then the bodies. `rule` is nil at the top
// level, and `path` leads from the resource to the block.
func (r *jsonReader) blocks(header *block, value hcl.Expression, rule *resourceRule, path string) []*block {
	var found []*block
	if len(header.labels) < labelCounts[header.kind] {
		r.eachMember(value, func(label string, inner hcl.Expression, at place) {
			labels := append(append([]string{}, header.labels...), label)
			found = append(found, r.blocks(&block{place: at, kind: header.kind, labels: labels}, inner, rule, path)...)
		})
		return found
	}
	isTopLevel := rule == nil
	switch {
	case header.kind == "resource" && isTopLevel:
		rule = r.rules.forResource(header.labels[0], false)
	case isTopLevel:
		rule = &resourceRule{}
	case header.kind != "content":
		path = joinPath(path, header.argument())
	}
	for _, object := range r.objectsIn(value) {
		each := &block{place: header.place, kind: header.kind, labels: header.labels, attributes: map[string]*attribute{}}
		earlier := r.problem
		r.fill(each, object, rule, path)
		if isTopLevel {
			each.fault, r.problem = r.problem, earlier
		}
		found = append(found, each)
	}
	return found
}

// JSON does not tell a nested block from a map, so the provider's rules must.
func (r *jsonReader) fill(parent *block, object hcl.Expression, rule *resourceRule, path string) {
	r.eachMember(object, func(key string, value hcl.Expression, at place) {
		isBlock := rule.blocks[joinPath(path, key)] || parent.kind == "dynamic" && key == "content" ||
			parent.kind == "variable" && key == "validation" || parent.kind == "data" && key == "filter" ||
			parent.kind != "locals" && (key == "lifecycle" || key == "dynamic" && parent.kind != "module")
		if isBlock && (r.opensWith(value, '{') || r.opensWith(value, '[')) {
			parent.blocks = append(parent.blocks, r.blocks(&block{place: at, kind: key}, value, rule, path)...)
		} else {
			parent.attributes[key] = r.attribute(value, stringMeanings[parent.kind+"."+key], at)
		}
	})
}

func (r *jsonReader) attribute(value hcl.Expression, meaning stringMeaning, at place) *attribute {
	return &attribute{place: at, syntax: r.expression(value, meaning), text: string(value.Range().SliceBytes(r.source))}
}

func (r *jsonReader) expression(value hcl.Expression, meaning stringMeaning) hclsyntax.Expression {
	span := value.Range()
	if r.opensWith(value, '{') {
		object := &hclsyntax.ObjectConsExpr{SrcRange: span}
		pairs, _ := hcl.ExprMap(value)
		for _, pair := range pairs {
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{
				KeyExpr: r.expression(pair.Key, meaning), ValueExpr: r.expression(pair.Value, meaning)})
		}
		return object
	}
	if r.opensWith(value, '[') {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: span}
		elements, _ := hcl.ExprList(value)
		for _, element := range elements {
			tuple.Exprs = append(tuple.Exprs, r.expression(element, meaning))
		}
		return tuple
	}
	scalar, _ := value.Value(nil)
	if scalar.Type() != cty.String || meaning == asLiteral {
		return &hclsyntax.LiteralValueExpr{Val: scalar, SrcRange: span}
	}
	parse := hclsyntax.ParseTemplate
	if meaning == asExpression {
		parse = hclsyntax.ParseExpression
	}
	parsed, problems := parse([]byte(scalar.AsString()), span.Filename, span.Start)
	r.note(problems)
	return parsed
}
