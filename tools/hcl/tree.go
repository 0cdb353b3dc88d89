package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A tree holds one side's files. Paths are absolute.
type tree interface {
	read(path string) ([]byte, error)
	// list says of each name in the folder whether it is a folder too.
	list(folder string) (map[string]bool, error)
	// nameOf is how messages name the file.
	nameOf(path string) string
}

var errOutside = errors.New("it is outside the repository")
var errTooLarge = fmt.Errorf("it is over the limit of %d MiB", fileBytesMax>>20)

type diskTree struct {
	// The root module's folder, without links, and as the user wrote it.
	folder    string
	asWritten string
	// The top of the git work tree that holds it; empty if there is none.
	repository string
}

func openFolder(asWritten string) *diskTree {
	folder, err := realPath(asWritten)
	if err != nil {
		panic(unreadable(asWritten, err))
	}
	return &diskTree{folder: folder, asWritten: asWritten, repository: repositoryOf(folder)}
}

func realPath(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.IsAbs(path) {
		return path, err
	}
	// The working directory may itself be reached through a link, which `..` would not follow.
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	return filepath.Join(here, path), err
}

func repositoryOf(folder string) string {
	for ; ; folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
		if folder == filepath.Dir(folder) {
			return ""
		}
	}
}

func relativePath(from, to string) string {
	path, _ := filepath.Rel(from, to)
	return path
}

// isUnder is false for what is in a .git folder, where a CI job keeps its token.
func isUnder(path, folder string) bool {
	steps := "/" + relativePath(folder, path) + "/"
	return folder != "" && !strings.HasPrefix(steps, "/../") && !strings.Contains(steps, "/.git/")
}

// cause leaves out the path, which is absolute.
func cause(err error) error {
	var problem *fs.PathError
	if errors.As(err, &problem) {
		return problem.Err
	}
	return err
}

func unreadable(name string, err error) *fault {
	return faultAt(place{File: name}, fmt.Sprint("cannot read this: ", cause(err)), "check the path and its permissions")
}

func (t *diskTree) read(path string) ([]byte, error) {
	// Reading a pipe or a device might never end.
	if status, err := os.Stat(path); err == nil && !status.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return readUpToLimit(path)
}

func readUpToLimit(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, fileBytesMax+1))
	if len(content) > fileBytesMax {
		return nil, errTooLarge
	}
	return content, err
}

func (t *diskTree) list(folder string) (map[string]bool, error) {
	entries, err := os.ReadDir(folder)
	names := map[string]bool{}
	for _, entry := range entries {
		names[entry.Name()] = entry.IsDir()
	}
	return names, err
}

func (t *diskTree) nameOf(path string) string {
	return filepath.Join(t.asWritten, relativePath(t.folder, path))
}

// staysUnder says whether the path, and whatever it is a link to, are in one of the folders.
func staysUnder(path string, folders ...string) bool {
	isAllowed := func(path string) bool {
		for _, folder := range folders {
			if isUnder(path, folder) {
				return true
			}
		}
		return false
	}
	// A file that is not there must not be told from one that is, if a link has led outside.
	existing := path
	target, err := filepath.EvalSymlinks(existing)
	for ; err != nil && existing != filepath.Dir(existing); target, err = filepath.EvalSymlinks(existing) {
		existing = filepath.Dir(existing)
	}
	return isAllowed(filepath.Join(target, relativePath(existing, path)))
}
