package main

// The functions that read files or render templates.

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// functionOf has no return type of its own, so that its body runs once.
func functionOf(body functionBody, parameters ...function.Parameter) function.Function {
	return function.New(&function.Spec{Params: parameters, Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(arguments []cty.Value, _ cty.Type) (cty.Value, error) { return body(arguments) }})
}

func textParameter(name string) function.Parameter {
	return function.Parameter{Name: name, Type: cty.String}
}

func anyParameter(name string) function.Parameter {
	return function.Parameter{
		Name: name, Type: cty.DynamicPseudoType, AllowMarked: true, AllowNull: true, AllowDynamicType: true}
}

func (e *evaluator) allFunctions() map[string]function.Function {
	ofFile := func(convert func([]byte) (string, error)) function.Function {
		return functionOf(func(arguments []cty.Value) (cty.Value, error) {
			content, err := e.readForFunction(arguments[0].AsString())
			if err != nil {
				return cty.NilVal, err
			}
			result, err := convert(content)
			return cty.StringVal(result), err
		}, textParameter("path"))
	}
	all := pureFunctions()
	for name, hash := range hashFunctions() {
		hash := hash
		all["file"+name] = ofFile(func(content []byte) (string, error) { return hash(content), nil })
	}
	all["file"] = ofFile(asUTF8)
	all["filebase64"] = ofFile(func(content []byte) (string, error) { return toBase64(content), nil })
	all["fileexists"] = functionOf(e.fileExists, textParameter("path"))
	all["fileset"] = functionOf(e.fileSet, textParameter("path"), textParameter("pattern"))
	all["templatefile"] = functionOf(e.templateFile, textParameter("path"), anyParameter("vars"))
	all["templatestring"] = functionOf(func(arguments []cty.Value) (cty.Value, error) {
		return e.render(arguments[0].AsString(), "", arguments[1])
	}, textParameter("template"), anyParameter("vars"))
	all["abspath"] = functionOf(func(arguments []cty.Value) (cty.Value, error) {
		return cty.StringVal(inFolder(e.workingFolder, arguments[0].AsString())), nil
	}, textParameter("path"))
	// The home folder is outside the repository, so nothing in it can be read anyway.
	all["pathexpand"] = withAllMarks(stringMapping(func(path string) string { return path }))
	for name, each := range earlyFunctions() {
		all[name] = each
	}
	return all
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
	if e.disk.repository == "" {
		for folder, each := range e.configurations {
			if real, err := filepath.EvalSymlinks(folder); each.fault == nil && err == nil {
				allowed = append(allowed, real)
			}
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
	e.budget.spend(stepsPerFile, e.current.source.place)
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
	e.budget.spend(len(content)/bytesPerStep, e.current.source.place)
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
	isDeep := strings.Contains(glob, "**")
	for folders := []string{"."}; len(folders) > 0; folders = folders[1:] {
		names, _ := e.tree.list(filepath.Join(top, folders[0]))
		e.budget.spend(stepsPerFile+len(names), e.current.source.place)
		for name, isFolder := range names {
			path := filepath.Join(folders[0], name)
			if !isFolder && pattern.MatchString(path) {
				found = append(found, path)
			} else if isFolder && name != ".git" && (isDeep || strings.Count(path, "/") < strings.Count(glob, "/")) {
				folders = append(folders, path)
			}
		}
	}
	if len(found) == 0 {
		return cty.SetValEmpty(cty.String), nil
	}
	return cty.SetVal(textList(found).AsValueSlice()), nil
}

func (e *evaluator) templateFile(arguments []cty.Value) (cty.Value, error) {
	content, err := e.readForFunction(arguments[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	return e.render(string(content), e.tree.nameOf(inFolder(e.disk.folder, arguments[0].AsString())), arguments[1])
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
	syntax := e.templates[[2]string{name, template}]
	if syntax == nil {
		e.budget.spend(stepsPerCall+len(template)/4, reader.source.place)
		parsed, problems := hclsyntax.ParseTemplate([]byte(template), name, hcl.InitialPos)
		if problems.HasErrors() {
			return cty.NilVal, problems[0]
		}
		syntax = instrument(parsed)
		e.templates[[2]string{name, template}] = syntax
	}
	value, problems := syntax.Value(withVariables(e.bareContext, membersOf(variables)))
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
