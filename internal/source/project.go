package source

import "strings"

// ProjectOf names the project of a working directory, from the path's text alone: the path may be another
// machine's. A worktree that an agent made inside a project belongs to that project.
func ProjectOf(directory string) string {
	for _, inside := range []string{"/.claude/worktrees/", `\.claude\worktrees\`} {
		if project, _, found := strings.Cut(directory, inside); found && project != "" {
			directory = project
		}
	}
	if len(directory) >= 2 && directory[1] == ':' {
		directory = strings.ToUpper(directory[:1]) + directory[1:]
	}
	if trimmed := strings.TrimRight(directory, `/\`); len(trimmed) > len("C:") {
		return trimmed
	}
	return directory
}

// Within reports whether a directory is a project or lies inside it.
func Within(directory, project string) bool {
	rest, found := strings.CutPrefix(directory, strings.TrimRight(project, `/\`))
	return found && (rest == "" || rest[0] == '/' || rest[0] == '\\')
}
