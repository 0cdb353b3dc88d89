package main

// The functions that need more than their arguments: files, templates, try() and can().

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// functionOf has no return type of its own, so that its body runs once.
func functionOf(body func([]cty.Value) (cty.Value, error), parameters ...function.Parameter) function.Function {
	return function.New(&function.Spec{Params: parameters, Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(arguments []cty.Value, _ cty.Type) (cty.Value, error) { return body(arguments) }})
}

func (e *evaluator) allFunctions() map[string]function.Function {
	text := func(name string) function.Parameter { return function.Parameter{Name: name, Type: cty.String} }
	anything := func(name string) function.Parameter {
		return function.Parameter{Name: name, Type: cty.DynamicPseudoType, AllowMarked: true, AllowNull: true, AllowDynamicType: true}
	}
	ofFile := func(convert func([]byte) (string, error)) function.Function {
		return functionOf(func(arguments []cty.Value) (cty.Value, error) {
			content, err := e.readForFunction(arguments[0].AsString())
			if err != nil {
				return cty.NilVal, err
			}
			result, err := convert(content)
			return cty.StringVal(result), err
		}, text("path"))
	}
	all := pureFunctions()
	for name, hash := range hashFunctions() {
		hash := hash
		all["file"+name] = ofFile(func(content []byte) (string, error) { return hash(content), nil })
	}
	all["file"] = ofFile(asUTF8)
	all["filebase64"] = ofFile(func(content []byte) (string, error) { return base64.StdEncoding.EncodeToString(content), nil })
	all["fileexists"] = functionOf(e.fileExists, text("path"))
	all["fileset"] = functionOf(e.fileSet, text("path"), text("pattern"))
	all["templatefile"] = functionOf(e.templateFile, text("path"), anything("vars"))
	all["templatestring"] = functionOf(func(arguments []cty.Value) (cty.Value, error) {
		return e.render(arguments[0].AsString(), "", arguments[1])
	}, text("template"), anything("vars"))
	all["abspath"] = functionOf(func(arguments []cty.Value) (cty.Value, error) {
		return cty.StringVal(inFolder(e.workingFolder, arguments[0].AsString())), nil
	}, text("path"))
	// The home folder is outside the repository, so nothing in it can be read anyway.
	all["pathexpand"] = functionOf(func(arguments []cty.Value) (cty.Value, error) { return arguments[0], nil }, text("path"))
	all["try"], all["can"] = e.tryFunction(false), e.tryFunction(true)
	all["list"], all["map"] = earlyCollectionFunctions()
	// These two are for rules.
	all["declare"] = functionOf(func(arguments []cty.Value) (cty.Value, error) {
		return e.declare(arguments[0].AsString(), arguments[1].AsString(), arguments[2]), nil
	}, text("type"), text("name"), anything("values"))
	all["declared"] = functionOf(func(arguments []cty.Value) (cty.Value, error) {
		return e.declared(arguments[0]).WithSameMarks(arguments[0]), nil
	}, anything("id"))
	return all
}

func (e *evaluator) tryFunction(isCan bool) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Name: "expression", Type: customdecode.ExpressionClosureType},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(arguments []cty.Value, _ cty.Type) (cty.Value, error) {
			reader := e.current
			reader.tryDepth++
			defer func() { reader.tryDepth-- }()
			// An attempt may fail only because of a stand-in, as when it is a key that no map has.
			var marks []cty.ValueMarks
			for _, argument := range arguments {
				first := len(reader.metStandIns)
				value, problems := customdecode.ExpressionClosureFromVal(argument).Value()
				if !problems.HasErrors() && (!isCan || !value.IsKnown()) {
					return value.WithMarks(marks...), nil
				}
				for _, each := range reader.metStandIns[first:] {
					marks = append(marks, cty.NewValueMarks(each))
				}
				if isCan {
					return cty.BoolVal(!problems.HasErrors()).WithMarks(marks...), nil
				}
			}
			return cty.NilVal, errors.New("none of its expressions can be evaluated")
		},
	})
}

func asUTF8(content []byte) (string, error) {
	if !utf8.Valid(content) {
		return "", errors.New("the file is not UTF-8 text")
	}
	return string(content), nil
}

func inFolder(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// allowedPath keeps to the repository or, where there is none, to the folders of the modules.
func (e *evaluator) allowedPath(written string) (string, error) {
	path := filepath.Join(e.disk.folder, relativePath(e.workingFolder, inFolder(e.workingFolder, written)))
	allowed := []string{e.disk.repository}
	for folder, each := range e.configurations {
		if real, err := filepath.EvalSymlinks(folder); e.disk.repository == "" && each.fault == nil && err == nil {
			allowed = append(allowed, real)
		}
	}
	if strings.HasPrefix(written, "~") || !staysUnder(path, allowed...) {
		return "", fmt.Errorf("%s cannot be read: %w", written, errOutside)
	}
	return path, nil
}

// readForFunction makes the file an input of the expression, so that an edit of it is noticed even
// if the expression then fails.
func (e *evaluator) readForFunction(written string) ([]byte, error) {
	path, err := e.allowedPath(written)
	if err != nil {
		return nil, err
	}
	content, err := e.tree.read(path)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", written, cause(err))
	}
	e.filesRead[path] = true
	e.remember(keyFor(relativePath(e.disk.folder, path), "file"), place{}, func() cty.Value {
		e.current.source = &attribute{place: place{e.tree.nameOf(path), 1, 1}, text: string(content)}
		return cty.StringVal(digest(string(content)))
	})
	e.budget.spend(len(content)/bytesPerElement, place{File: e.tree.nameOf(path)})
	return content, nil
}

func (e *evaluator) fileExists(arguments []cty.Value) (cty.Value, error) {
	_, err := e.readForFunction(arguments[0].AsString())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return cty.NilVal, err
	}
	return cty.BoolVal(err == nil), nil
}

var globToPattern = strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`,
	`\[\^`, `[^`, `\[!`, `[^`, `\[`, `[`, `\]`, `]`, `\{`, `(`, `\}`, `)`, `,`, `|`)

func (e *evaluator) fileSet(arguments []cty.Value) (cty.Value, error) {
	top, err := e.allowedPath(arguments[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	glob := filepath.Clean(arguments[1].AsString())
	pattern, err := regexp.Compile("^(" + globToPattern.Replace(regexp.QuoteMeta(glob)) + ")$")
	if err != nil || strings.HasPrefix(glob, "..") {
		return cty.NilVal, errors.New("the pattern is invalid, or leads out of the folder")
	}
	var found []string
	for folders := []string{"."}; len(folders) > 0; folders = folders[1:] {
		names, _ := e.tree.list(filepath.Join(top, folders[0]))
		e.budget.spend(len(names), place{File: e.tree.nameOf(top)})
		for name, isFolder := range names {
			path := filepath.Join(folders[0], name)
			if !isFolder && pattern.MatchString(path) {
				found = append(found, path)
			} else if isFolder && name != ".git" && (strings.Contains(glob, "**") || strings.Count(path, "/") < strings.Count(glob, "/")) {
				folders = append(folders, path)
			}
		}
	}
	if sort.Strings(found); len(found) == 0 {
		return cty.SetValEmpty(cty.String), nil
	}
	return cty.SetVal(textList(found).AsValueSlice()), nil
}

func (e *evaluator) templateFile(arguments []cty.Value) (cty.Value, error) {
	content, err := e.readForFunction(arguments[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	return e.render(string(content), arguments[0].AsString(), arguments[1])
}

func (e *evaluator) render(template, name string, variables cty.Value) (cty.Value, error) {
	reader := e.current
	reader.templateDepth++
	defer func() { reader.templateDepth-- }()
	if reader.templateDepth > templateDepthMax {
		return cty.NilVal, fmt.Errorf("templates are nested over the limit of %d deep", templateDepthMax)
	}
	if !isMapping(variables) {
		return cty.NilVal, errors.New("its variables must be a map")
	}
	e.budget.spend(100+len(template)/4, reader.source.place)
	syntax, problems := hclsyntax.ParseTemplate([]byte(template), name, hcl.InitialPos)
	if problems.HasErrors() {
		return cty.NilVal, problems[0]
	}
	value, problems := instrument(syntax).Value(withVariables((&scope{evaluator: e}).context(), membersOf(variables)))
	// Only the innermost reason is kept, or each template that is nested would add its own.
	if problems.HasErrors() {
		_, reason, _ := strings.Cut(problems[0].Detail, `"templatefile" failed: `)
		if reason != "" {
			return cty.NilVal, errors.New(strings.TrimRight(reason, "."))
		}
		return cty.NilVal, problems[0]
	}
	return value, nil
}
