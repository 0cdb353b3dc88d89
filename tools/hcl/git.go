package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// gitTree reads a commit straight from git's objects, so nothing is checked out or written.
type gitTree struct {
	disk   *diskTree
	ref    string
	commit string
	report *report

	reader  *exec.Cmd
	queries io.WriteCloser
	answers *bufio.Reader
}

// git forbids every protocol, as a partial clone would otherwise fetch what it lacks.
func (t *gitTree) git(arguments ...string) *exec.Cmd {
	return exec.Command("git", append([]string{"-C", t.disk.repository, "-c", "protocol.allow=never"}, arguments...)...)
}

func openRef(disk *diskTree, ref string, report *report) *gitTree {
	refuse := func(message, help string) { panic(faultAt(place{}, "--base: "+message, help)) }
	if disk.repository == "" {
		refuse(disk.asWritten+" is not in a git repository", "name the earlier folder with --before")
	}
	t := &gitTree{disk: disk, ref: ref, report: report}
	commit, err := t.git("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}").Output()
	var exit *exec.ExitError
	switch {
	case errors.As(err, &exit) && exit.ExitCode() == 1:
		refuse(fmt.Sprintf("the repository has no commit `%s`", ref),
			"check the name; a clone may have the branch only as origin/NAME, or need `git fetch` first")
	case exit != nil:
		complaint, _, _ := strings.Cut(string(exit.Stderr), "\n")
		refuse("git says: "+complaint, "see whether `git status` works there")
	case err != nil:
		refuse("git cannot be run", "install git, or name the earlier folder with --before")
	}
	t.commit = strings.TrimSpace(string(commit))
	t.reader = t.git("cat-file", "--batch", "--follow-symlinks")
	t.queries, _ = t.reader.StdinPipe()
	answers, _ := t.reader.StdoutPipe()
	t.answers = bufio.NewReader(answers)
	if err := t.reader.Start(); err != nil {
		refuse(err.Error(), "see whether `git status` works there")
	}
	return t
}

func (t *gitTree) close() {
	t.queries.Close()
	_ = t.reader.Wait() // It has answered every query by now, so its status adds nothing.
}

func (t *gitTree) object(path, wantedKind string) ([]byte, error) {
	name := relativePath(t.disk.repository, path)
	if name == "." {
		name = ""
	}
	if strings.ContainsAny(name, "\r\n") {
		return nil, fs.ErrNotExist
	}
	fmt.Fprintf(t.queries, "%s:%s\n", t.commit, name)
	header, err := t.answers.ReadString('\n')
	if err != nil {
		panic(faultAt(place{File: t.nameOf(path)}, "git cannot read this", "fetch that commit in full"))
	}
	// The header is "ID KIND SIZE", "NAME missing" or, for a link that leads nowhere, "WHY SIZE".
	fields := strings.Fields(header)
	size, err := strconv.Atoi(fields[len(fields)-1])
	if err != nil {
		return nil, fs.ErrNotExist
	}
	if size > fileBytesMax {
		_, _ = t.answers.Discard(size + 1) // If this fails, so does the next query.
		return nil, errTooLarge
	}
	content := make([]byte, size+1)
	if _, err := io.ReadFull(t.answers, content); err != nil {
		return nil, err
	}
	switch {
	case fields[0] == "symlink":
		return nil, errOutside
	case fields[1] != wantedKind:
		return nil, fs.ErrNotExist
	}
	return content[:size], nil
}

// isShared says whether a path that the commit lacks holds for both sides, as no commit could have
// it: downloaded modules, ignored files such as a private terraform.tfvars, and submodules.
func (t *gitTree) isShared(path string) bool {
	status, err := os.Stat(path)
	if err != nil {
		return false
	}
	if strings.Contains(path+"/", "/.terraform/") {
		return true
	}
	folder := path
	if !status.IsDir() {
		folder = filepath.Dir(path)
	}
	if owner := repositoryOf(folder); owner != t.disk.repository {
		t.report.warn(owner, guessWarning, place{File: t.disk.nameOf(owner)},
			"this is another repository, so both sides read it as it is checked out",
			"if the change updates it, check the earlier side out too, and name it with --before")
		return true
	}
	return t.git("check-ignore", "--quiet", "--", path).Run() == nil
}

func (t *gitTree) read(path string) ([]byte, error) {
	if !isUnder(path, t.disk.repository) {
		return t.disk.read(path)
	}
	content, err := t.object(path, "blob")
	if errors.Is(err, fs.ErrNotExist) && t.isShared(path) {
		return t.disk.read(path)
	}
	// Git may have given the work tree other line endings, which is no change.
	if current, _ := t.disk.read(path); bytes.Equal(bytes.ReplaceAll(current, []byte("\r\n"), []byte("\n")), content) {
		return current, err
	}
	return content, err
}

func (t *gitTree) list(folder string) (map[string]bool, error) {
	if !isUnder(folder, t.disk.repository) {
		return t.disk.list(folder)
	}
	content, err := t.object(folder, "tree")
	if errors.Is(err, fs.ErrNotExist) && t.isShared(folder) {
		return t.disk.list(folder)
	}
	names := map[string]bool{}
	// Each entry is "MODE NAME", a zero byte, and an id in binary.
	for len(content) > 0 {
		entry, rest, _ := bytes.Cut(content, []byte{0})
		mode, name, _ := strings.Cut(string(entry), " ")
		names[name], content = mode == "40000", rest[len(t.commit)/2:]
	}
	current, _ := t.disk.list(folder)
	for name, isFolder := range current {
		if _, isListed := names[name]; !isListed && !isFolder &&
			(isSourceFile(name) || isAutomaticVariableFile(name)) && t.isShared(filepath.Join(folder, name)) {
			names[name] = false
		}
	}
	return names, err
}

func (t *gitTree) nameOf(path string) string {
	return t.ref + ":" + relativePath(t.disk.repository, path)
}
