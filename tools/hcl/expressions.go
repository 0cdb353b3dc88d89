package main

// HCL evaluates the expressions, but wants every value that they name beforehand. So some nodes of
// the syntax tree are exchanged for ones that ask for a value when they reach it, count their
// work, and keep the marks that HCL's own would drop.

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

type valueFunction func(*scope, *hcl.EvalContext) (cty.Value, hcl.Diagnostics)

// replacement takes its range from the node that it stands for.
type replacement struct {
	hclsyntax.Expression
	value valueFunction
}

func (r replacement) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	return r.value(scopeIn(context), context)
}

// instrument changes the tree in place, and returns its new root.
func instrument(expression hclsyntax.Expression) hclsyntax.Expression {
	replace := func(value valueFunction) hclsyntax.Expression { return replacement{expression, value} }
	switch node := expression.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return replace(func(s *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
			return s.resolve(node.Traversal, context)
		})
	case *hclsyntax.RelativeTraversalExpr:
		instrumentAll(&node.Source)
		return replace(func(s *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
			value, problems := node.Source.Value(context)
			if problems.HasErrors() {
				return cty.DynamicVal, problems
			}
			return s.evaluator.traverse(value, node.Traversal)
		})
	case *hclsyntax.IndexExpr:
		instrumentAll(&node.Collection, &node.Key)
		return replace(indexValue(node))
	case *hclsyntax.ConditionalExpr:
		instrumentAll(&node.Condition, &node.TrueResult, &node.FalseResult)
		return replace(conditionalValue(node))
	case *hclsyntax.BinaryOpExpr:
		instrumentAll(&node.LHS, &node.RHS)
		if node.Op == hclsyntax.OpLogicalAnd || node.Op == hclsyntax.OpLogicalOr {
			return replace(logicalValue(node))
		}
		if node.Op == hclsyntax.OpEqual || node.Op == hclsyntax.OpNotEqual {
			return replace(equalityValue(node))
		}
		return withinRange(node)
	case *hclsyntax.LiteralValueExpr:
		if node.Val.Type() == cty.Number {
			return withinRange(node)
		}
	case *hclsyntax.ObjectConsExpr:
		for index := range node.Items {
			item := &node.Items[index]
			instrumentAll(&item.KeyExpr, &item.ValueExpr)
			item.ValueExpr = deferFaults(item.ValueExpr)
		}
	case *hclsyntax.ObjectConsKeyExpr:
		if _, isBareWord := node.Wrapped.(*hclsyntax.ScopeTraversalExpr); !isBareWord || node.ForceNonLiteral {
			instrumentAll(&node.Wrapped)
		}
	case *hclsyntax.FunctionCallExpr:
		for index := range node.Args {
			node.Args[index] = counted(instrument(node.Args[index]))
		}
		return counted(node)
	case *hclsyntax.ForExpr:
		instrumentAll(&node.CollExpr, &node.KeyExpr, &node.ValExpr, &node.CondExpr)
		node.CollExpr = counted(node.CollExpr)
	case *hclsyntax.SplatExpr:
		instrumentAll(&node.Source, &node.Each)
		return counted(node)
	case *hclsyntax.TemplateExpr:
		if !node.IsStringLiteral() {
			instrumentEach(node.Parts)
			return counted(node)
		}
	case *hclsyntax.TemplateJoinExpr:
		instrumentAll(&node.Tuple)
	case *hclsyntax.TemplateWrapExpr:
		instrumentAll(&node.Wrapped)
	case *hclsyntax.TupleConsExpr:
		instrumentEach(node.Exprs)
	case *hclsyntax.UnaryOpExpr:
		instrumentAll(&node.Val)
	case *hclsyntax.ParenthesesExpr:
		instrumentAll(&node.Expression)
	}
	return expression
}

func instrumentAll(children ...*hclsyntax.Expression) {
	for _, child := range children {
		*child = instrument(*child)
	}
}

func instrumentEach(children []hclsyntax.Expression) {
	for index := range children {
		children[index] = instrument(children[index])
	}
}

func counted(inner hclsyntax.Expression) hclsyntax.Expression {
	return replacement{inner, func(s *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		value, problems := inner.Value(context)
		s.evaluator.budget.spend(outerSize(value), placeOf(inner.Range()))
		return value, problems
	}}
}

// withinRange refuses a number such as 1e99999999, which would take minutes to write out.
func withinRange(inner hclsyntax.Expression) hclsyntax.Expression {
	return replacement{inner, func(_ *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		value, problems := inner.Value(context)
		if err := checkValueSize(value); err != nil {
			return cty.DynamicVal, errorAt(inner.Range(), "%v", err)
		}
		return value, problems
	}}
}

// deferFaults keeps a fault in one member of an object from spoiling the others.
func deferFaults(inner hclsyntax.Expression) hclsyntax.Expression {
	return replacement{inner, func(s *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		value, problems := inner.Value(context)
		if problems.HasErrors() && s.evaluator.current.tryDepth == 0 {
			return s.evaluator.faultInExpression(problems, context).value(), nil
		}
		return value, problems
	}}
}

func indexValue(node *hclsyntax.IndexExpr) valueFunction {
	return func(s *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		collection, problems := node.Collection.Value(context)
		key, keyProblems := node.Key.Value(context)
		if problems = append(problems, keyProblems...); problems.HasErrors() {
			return cty.DynamicVal, problems
		}
		key, marks := key.Unmark()
		if _, isSecret := marks[sensitive]; isSecret && s.evaluator.sourceBehind(collection) != nil {
			return cty.DynamicVal, errorAt(node.BracketRange, "a sensitive key cannot be looked up in a stand-in")
		}
		value, problems := s.evaluator.traverse(collection, hcl.Traversal{hcl.TraverseIndex{Key: key, SrcRange: node.BracketRange}})
		return value.WithMarks(marks), problems
	}
}

// truthOf returns an unmarked boolean, which is unknown if the condition has failed.
func truthOf(condition hclsyntax.Expression, context *hcl.EvalContext) (cty.Value, cty.ValueMarks, hcl.Diagnostics) {
	value, problems := condition.Value(context)
	value, marks := value.Unmark()
	if problems.HasErrors() || !value.IsKnown() {
		return cty.DynamicVal, marks, problems
	}
	truth, err := convert.Convert(value, cty.Bool)
	if err != nil || truth.IsNull() {
		return cty.DynamicVal, marks, errorAt(condition.Range(), "this condition is neither true nor false")
	}
	return truth, marks, nil
}

func conditionalValue(node *hclsyntax.ConditionalExpr) valueFunction {
	return func(s *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		truth, marks, problems := truthOf(node.Condition, context)
		if !truth.IsKnown() {
			return truth.WithMarks(marks), problems
		}
		chosen, other := node.TrueResult, node.FalseResult
		if truth.False() {
			chosen, other = other, chosen
		}
		value, problems := chosen.Value(context)
		if problems.HasErrors() || value.Type() == cty.DynamicPseudoType || value.Type() == cty.String {
			return value.WithMarks(marks), problems
		}
		// The other branch only settles the type, so nothing that it reads counts as an input.
		reader := s.evaluator.current
		inputs, earlierFault := len(reader.inputs), reader.fault
		alternative, _ := other.Value(context)
		for _, input := range reader.inputs[inputs:] {
			input.lastReader = nil
		}
		reader.inputs, reader.fault = reader.inputs[:inputs], earlierFault
		return unifiedWith(value, alternative.Type()).WithMarks(marks), nil
	}
}

// unifiedWith leaves the value as it is if the types do not fit, as a stand-in's may be wrong.
func unifiedWith(value cty.Value, other cty.Type) (unified cty.Value) {
	unified = value
	if other.HasDynamicTypes() || value.Type().HasDynamicTypes() || other.Equals(value.Type()) {
		return unified
	}
	// This version of cty panics on some nested tuples and objects that it claims to unify.
	defer func() { _ = recover() }()
	if common, _ := convert.UnifyUnsafe([]cty.Type{value.Type(), other}); common != cty.NilType {
		if converted, err := convert.Convert(value, common); err == nil {
			unified = converted
		}
	}
	return unified
}

// logicalValue stops at the first operand if that decides, as Terraform does since version 1.12.
func logicalValue(node *hclsyntax.BinaryOpExpr) valueFunction {
	return func(_ *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		decisive := cty.BoolVal(node.Op == hclsyntax.OpLogicalOr)
		first, firstMarks, problems := truthOf(node.LHS, context)
		if problems.HasErrors() || first.RawEquals(decisive) {
			return first.WithMarks(firstMarks), problems
		}
		second, marks, problems := truthOf(node.RHS, context)
		if second.RawEquals(decisive) {
			return second.WithMarks(marks), problems
		}
		if !first.IsKnown() {
			second = first
		}
		return second.WithMarks(firstMarks, marks), problems
	}
}

// equalityValue compares with null without looking inside the other value. Modules test whole
// objects of settings that way, and would spread one member's marks over all that follows.
func equalityValue(node *hclsyntax.BinaryOpExpr) valueFunction {
	return func(_ *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		left, problems := node.LHS.Value(context)
		right, more := node.RHS.Value(context)
		if problems = append(problems, more...); problems.HasErrors() || !left.IsKnown() || !right.IsKnown() {
			return cty.DynamicVal.WithSameMarks(left, right), problems
		}
		isEqual := cty.BoolVal(left.IsNull() == right.IsNull()).WithSameMarks(left, right)
		if !left.IsNull() && !right.IsNull() {
			isEqual = left.Equals(right)
		}
		if node.Op == hclsyntax.OpNotEqual {
			return isEqual.Not(), nil
		}
		return isEqual, nil
	}
}
