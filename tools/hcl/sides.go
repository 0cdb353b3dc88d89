package main

// Evaluates the sides that a request names, and gathers the reply.

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
)

func plan(rules *rules, asked request) reply {
	disk := openFolder(asked.Folder)
	shared := &common{rules: rules, report: &report{}, workingFolder: disk.folder,
		overrides: overridesIn(asked.Variables), generatedNames: map[string]string{},
		overriddenGuesses: map[string]string{}, askedOfDownloads: map[string]string{}, filesRead: nameSet{}}
	after := newEvaluator(shared, disk, disk)
	if problem := after.root.configuration.fault; problem != nil {
		panic(problem)
	}
	after.setVariables(asked.Variables, readVariableFile)
	after.checkGivenNames()

	switch {
	case asked.BeforeState != nil:
		after.prior = readState(asked.BeforeState, shared.rules)
	case asked.BeforeRef != "":
		commit := openRef(disk, asked.BeforeRef, shared.report)
		defer commit.close()
		after.compareWith(newEvaluator(shared, commit, disk), asked.Variables)
	case asked.BeforeFolder != "":
		earlier := openFolder(asked.BeforeFolder)
		flags := asked.Variables
		if earlier.folder == disk.folder {
			flags = nil
			shared.report.notes = append(shared.report.notes,
				"both sides are one folder, so --var and --var-file are taken to be the change, and apply only after it")
		}
		after.compareWith(newEvaluator(shared, earlier, earlier), flags)
	}
	return after.reply()
}

func readVariableFile(name string) (string, []byte) {
	source, err := readUpToLimit(name)
	if err != nil {
		panic(unreadable(name, err))
	}
	return name, source
}

// compareWith evaluates the earlier side. That reads its own copy of a --var-file, if it has one.
func (e *evaluator) compareWith(before *evaluator, flags []variableFlag) {
	if problem := before.root.configuration.fault; problem != nil {
		_, isCommit := before.tree.(*gitTree)
		names, err := before.tree.list(before.disk.folder)
		sources, _ := sourceFilesAmong(names)
		if !isCommit || len(sources) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
			panic(problem)
		}
		e.report.notes = append(e.report.notes, problem.File+" has no .tf file, so everything is new")
		return
	}
	before.setVariables(flags, func(name string) (string, []byte) {
		path, _ := realPath(name)
		if _, isCommit := before.tree.(*gitTree); path != "" && (isCommit || isUnder(path, e.disk.folder)) {
			own := filepath.Join(before.disk.folder, relativePath(e.disk.folder, path))
			if source, err := before.tree.read(own); err == nil {
				return before.tree.nameOf(own), source
			}
		}
		return readVariableFile(name)
	})
	e.warnOfUnreadVariables(before, flags)
	// What both sides have cause to say should point into the later one, so this side speaks last.
	shared := e.report
	e.report = &report{}
	before.isPrior = true
	before.describe()
	e.report, e.priorReport = shared, e.report
	e.prior = before
}

// warnOfUnreadVariables is for a change to a file such as prod.tfvars, which counts only if it is
// named. Where any is named, the others are those of other environments.
func (e *evaluator) warnOfUnreadVariables(before *evaluator, flags []variableFlag) {
	for _, flag := range flags {
		if flag.IsFile {
			return
		}
	}
	for folders := []string{"."}; len(folders) > 0; folders = folders[1:] {
		names, _ := e.tree.list(filepath.Join(e.disk.folder, folders[0]))
		for _, name := range sortedKeys(names) {
			path := filepath.Join(folders[0], name)
			if names[name] && folders[0] == "." && name[0] != '.' {
				folders = append(folders, path)
			}
			if !strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars") || isAutomaticVariableFile(name) {
				continue
			}
			now, _ := e.readSource(filepath.Join(e.disk.folder, path))
			if then, problem := before.readSource(filepath.Join(before.disk.folder, path)); problem == nil && !bytes.Equal(now, then) {
				file := e.tree.nameOf(filepath.Join(e.disk.folder, path))
				e.report.warn(file, skippedWarning, place{File: file, Line: 1, Column: 1},
					"this file has changed, but is not read", "name it with --var-file")
			}
		}
	}
}

func (e *evaluator) reply() reply {
	changes := e.changes()
	for _, problem := range e.unread {
		cause := problem.diagnostic()
		e.report.warn(fmt.Sprint(cause), skippedWarning, cause.place,
			"this part cannot be read, and nothing that is simulated needs it: "+cause.Message, cause.Help)
	}
	for _, name := range sortedKeys(e.overrides) {
		if !e.overrides[name].isUsed {
			e.report.warn(name, skippedWarning, place{File: e.disk.asWritten},
				fmt.Sprintf("--var %s is not used, since nothing that is simulated needs a stand-in of that name", name),
				"remove it, or copy the name from a warning")
		}
	}
	e.report.add(e.priorReport)
	if len(e.report.errors) > 0 {
		return reply{Errors: e.report.errors}
	}
	secrets := e.variableNames(true)
	if before, isFolder := e.prior.(*evaluator); isFolder {
		secrets = append(secrets, before.variableNames(true)...)
	}
	return reply{FormatVersion: "1.2", Changes: changes, Warnings: e.report.warnings, Notes: e.report.notes,
		OtherTypes: e.otherTypes(), SecretVariables: secrets, Files: sortedKeys(e.filesRead)}
}
