package main

// HCL evaluates the expressions, but wants every value that they name beforehand. So some nodes of
// the syntax tree are exchanged for ones that ask for a value when they reach it, count their
// work, and keep the marks that HCL's own would drop.

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

type valueFunction func(*scope, *hcl.EvalContext) (cty.Value, hcl.Diagnostics)

// replacement takes its range from the node that it stands for.
type replacement struct {
	hclsyntax.Expression
	value valueFunction
}

func (r replacement) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	// Only constants are asked for without a context, and this is none.
	if context == nil {
		return cty.DynamicVal, nil
	}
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
		return priced(counted(node), stepsPerOperator)
	case *hclsyntax.LiteralValueExpr:
		if node.Val.Type() == cty.Number {
			return counted(node)
		}
	case *hclsyntax.ObjectConsExpr:
		for index := range node.Items {
			item := &node.Items[index]
			instrumentAll(&item.KeyExpr, &item.ValueExpr)
			item.ValueExpr = deferFaults(item.ValueExpr)
		}
		return priced(node, 2*len(node.Items))
	case *hclsyntax.ObjectConsKeyExpr:
		if _, isBareWord := node.Wrapped.(*hclsyntax.ScopeTraversalExpr); !isBareWord || node.ForceNonLiteral {
			instrumentAll(&node.Wrapped)
		}
	case *hclsyntax.FunctionCallExpr:
		share := sharing(node)
		instrumentEach(node.Args)
		if node.Name == "try" || node.Name == "can" {
			return replace(attemptValue(node))
		}
		return replace(share(callValue(node)))
	case *hclsyntax.ForExpr:
		instrumentAll(&node.CollExpr, &node.KeyExpr, &node.ValExpr, &node.CondExpr)
		return replace(forValue(node))
	case *hclsyntax.SplatExpr:
		share := sharing(node)
		instrumentAll(&node.Source, &node.Each)
		return replace(share(splatValue(node)))
	case *hclsyntax.TemplateExpr:
		if !node.IsStringLiteral() {
			instrumentEach(node.Parts)
			// Each part is paid for before it is added, as a few of them may fill the memory.
			for index, part := range node.Parts {
				node.Parts[index] = counted(part)
			}
		}
	case *hclsyntax.TemplateJoinExpr:
		instrumentAll(&node.Tuple)
	case *hclsyntax.TemplateWrapExpr:
		instrumentAll(&node.Wrapped)
	case *hclsyntax.TupleConsExpr:
		instrumentEach(node.Exprs)
		return priced(node, len(node.Exprs))
	case *hclsyntax.UnaryOpExpr:
		instrumentAll(&node.Val)
		return counted(node)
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

// counted pays for the value, and refuses one such as 1e99999999, which would take minutes to write out.
func counted(inner hclsyntax.Expression) hclsyntax.Expression {
	return replacement{inner, func(s *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		value, problems := inner.Value(context)
		if err := s.evaluator.budget.spendOn(placeOf(inner.Range()), value); err != nil {
			return cty.DynamicVal, errorAt(inner.Range(), "%v", err)
		}
		return value, problems
	}}
}

func priced(inner hclsyntax.Expression, steps int) hclsyntax.Expression {
	return replacement{inner, func(s *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		s.evaluator.budget.spend(steps, placeOf(inner.Range()))
		return inner.Value(context)
	}}
}

// literalFor hands a value that is worked out already back to HCL.
func literalFor(expression hclsyntax.Expression, value cty.Value) hclsyntax.Expression {
	return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: expression.Range()}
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
		return s.evaluator.index(collection, key, node.BracketRange)
	}
}
