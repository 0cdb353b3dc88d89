package main

// The operators that differ from those of this version of HCL.

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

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
		if problems.HasErrors() || !value.IsKnown() || value.Type() == cty.String {
			return value.WithMarks(marks), problems
		}
		// The other branch only settles the type, so nothing that it reads counts as an input.
		reader := s.evaluator.current
		inputs, earlierFault, met := len(reader.inputs), reader.fault, len(reader.metStandIns)
		alternative, failures := other.Value(context)
		for _, input := range reader.inputs[inputs:] {
			input.lastReader = nil
		}
		reader.inputs, reader.fault, reader.metStandIns = reader.inputs[:inputs], earlierFault, reader.metStandIns[:met]
		err := s.evaluator.budget.spendOn(placeOf(node.Range()), value, alternative)
		if err != nil || failures.HasErrors() && value.IsNull() {
			return value.WithMarks(marks), nil
		}
		return unifiedWith(value, alternative.Type()).WithMarks(marks), nil
	}
}

// unifiedWith leaves the value as it is if the types do not fit, as a stand-in's may be wrong.
func unifiedWith(value cty.Value, other cty.Type) (unified cty.Value) {
	unified = value
	if value.Type() == cty.DynamicPseudoType && !other.HasDynamicTypes() {
		return cty.NullVal(other).WithSameMarks(value)
	}
	if other.HasDynamicTypes() || value.Type().HasDynamicTypes() || other.Equals(value.Type()) {
		return unified
	}
	if isMapping(value) && other.Equals(cty.EmptyObject) || isSequence(value) && other.Equals(cty.EmptyTuple) {
		if collection, isUniform := uniform(value); isUniform {
			return collection
		}
	}
	// This version of cty panics on some nested tuples and objects that it claims to unify.
	defer func() { _ = recover() }()
	if common, _ := convert.UnifyUnsafe([]cty.Type{value.Type(), other}); common != cty.NilType {
		if converted, err := convertKeepingMarks(value, common); err == nil {
			unified = converted
		}
	}
	return unified
}

// logicalValue lets either operand decide, even if the other fails, as Terraform does since version 1.12.
func logicalValue(node *hclsyntax.BinaryOpExpr) valueFunction {
	decisive := cty.BoolVal(node.Op == hclsyntax.OpLogicalOr)
	return func(_ *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		result := decisive.Not()
		var failures hcl.Diagnostics
		for _, operand := range []hclsyntax.Expression{node.LHS, node.RHS} {
			value, problems := operand.Value(context)
			// For &&, but not for ||, null counts as false.
			if value.IsNull() && decisive.False() {
				value = cty.False.WithSameMarks(value)
			}
			if problems.HasErrors() {
				value = cty.DynamicVal
			}
			truth, marks, more := truthOf(literalFor(operand, value), context)
			if truth.RawEquals(decisive) {
				return truth.WithMarks(marks), nil
			}
			if failures = append(append(failures, problems...), more...); !truth.IsKnown() {
				result = truth.WithSameMarks(result)
			}
			result = result.WithMarks(marks)
		}
		return result, failures
	}
}

// equalityValue compares with null without looking inside the other value. Modules test whole
// objects of settings that way, and would spread one member's marks over all that follows.
func equalityValue(node *hclsyntax.BinaryOpExpr) valueFunction {
	return func(s *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		left, problems := node.LHS.Value(context)
		right, more := node.RHS.Value(context)
		if problems = append(problems, more...); problems.HasErrors() || !left.IsKnown() || !right.IsKnown() {
			return cty.DynamicVal.WithSameMarks(left, right), problems
		}
		isEqual := cty.BoolVal(left.IsNull() == right.IsNull()).WithSameMarks(left, right)
		if !left.IsNull() && !right.IsNull() {
			if err := s.evaluator.budget.spendOn(placeOf(node.Range()), left, right); err != nil {
				return cty.DynamicVal, errorAt(node.Range(), "%v", err)
			}
			isEqual = left.Equals(right)
		}
		if node.Op == hclsyntax.OpNotEqual {
			return isEqual.Not(), nil
		}
		return isEqual, nil
	}
}
