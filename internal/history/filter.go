package history

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"quoth/internal/entry"
	"quoth/internal/index"
	"quoth/internal/source"
)

// FilterText is a filter as a person or a program writes it, in flags, a URL or a tool call.
type FilterText struct {
	Origins, Authors, Kinds     []string
	Project, Machine, Run, Tool string
	Since, Until                string
}

// Parse checks the text. Dates are read in the zone of now. An error starts with the name of the part at
// fault, and wraps ErrMalformed.
func (t FilterText) Parse(origins []string, now time.Time) (f index.Filter, err error) {
	f = index.Filter{Project: source.ProjectOf(t.Project), Machine: t.Machine, Run: t.Run, Tool: t.Tool}
	if f.Origins, err = among("origin", t.Origins, origins); err != nil {
		return f, err
	}
	if f.Authors, err = among("author", t.Authors, entry.Authors); err != nil {
		return f, err
	}
	if f.Kinds, err = among("kind", t.Kinds, entry.Kinds); err != nil {
		return f, err
	}
	if f.Since, _, err = parseTime("since", t.Since, now); err != nil {
		return f, err
	}
	if _, f.Until, err = parseTime("until", t.Until, now); err != nil {
		return f, err
	}
	if !f.Until.IsZero() && !f.Since.Before(f.Until) {
		return f, malformed("since %s is not before the end, %s; swap them", t.Since, t.Until)
	}
	return f, nil
}

func among[T ~string](name string, given []string, known []T) (values []T, err error) {
	for _, text := range given {
		value := T(strings.ToLower(strings.TrimSpace(text)))
		if slices.Contains(known, value) {
			values = append(values, value)
		} else if value != "" {
			names := make([]string, len(known))
			for i := range known {
				names[i] = string(known[i])
			}
			return nil, malformed("%s %q is unknown; use one of %s", name, text, strings.Join(names, ", "))
		}
	}
	return values, nil
}

// parseTime reads a time, and returns the stretch that it names: a month, a day or an instant.
func parseTime(name, text string, now time.Time) (start, end time.Time, err error) {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	switch text = strings.TrimSpace(text); strings.ToLower(text) {
	case "":
		return start, end, nil
	case "now":
		return now, now, nil
	case "today":
		return today, today.AddDate(0, 0, 1), nil
	case "yesterday":
		return today.AddDate(0, 0, -1), today, nil
	}
	if t, ok := timeAgo(text, now); ok {
		return t, t, nil
	}
	for _, form := range []struct {
		layout       string
		months, days int
	}{
		{"2006-01-02", 0, 1}, {"20060102", 0, 1}, {"2006-01", 1, 0}, {time.RFC3339, 0, 0},
		{"2006-01-02T15:04:05", 0, 0}, {"2006-01-02T15:04", 0, 0}, {"2006-01-02 15:04:05", 0, 0}, {"2006-01-02 15:04", 0, 0},
	} {
		if t, err := time.ParseInLocation(form.layout, text, now.Location()); err == nil {
			return t, t.AddDate(0, form.months, form.days), nil
		}
	}
	return start, end, malformed("%s %q is not a time; write 2026-03-02, 2026-03-02T09:15, today, yesterday, or an age such as 12h, 7d or 2w", name, text)
}

func timeAgo(text string, now time.Time) (time.Time, bool) {
	count, err := strconv.ParseUint(text[:len(text)-1], 10, 16)
	if err != nil {
		return now, false
	}
	switch n := int(count); text[len(text)-1] {
	case 'm':
		return now.Add(-time.Duration(n) * time.Minute), true
	case 'h':
		return now.Add(-time.Duration(n) * time.Hour), true
	case 'd':
		return now.AddDate(0, 0, -n), true
	case 'w':
		return now.AddDate(0, 0, -7*n), true
	}
	return now, false
}
