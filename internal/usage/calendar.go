package usage

import "time"

// Period is a unit of the calendar.
type Period string

// The periods. A week starts on Monday.
const (
	Day   Period = "day"
	Week  Period = "week"
	Month Period = "month"
)

// Calendar names the period in which a moment falls, in one time zone. It is not safe for concurrent use.
type Calendar struct {
	period Period
	zone   *time.Location
	names  map[int64]string // by the day's number on the zone's own clock

	// Neighbouring calls are mostly within one minute, and no zone in use changes its day within a minute.
	lastMinute int64
	lastName   string
}

// NewCalendar returns a calendar. A nil zone is the local one.
func NewCalendar(period Period, zone *time.Location) *Calendar {
	if zone == nil {
		zone = time.Local
	}
	return &Calendar{period: period, zone: zone, names: map[int64]string{}}
}

// Name is 2026-03-02 for a day, the date of its Monday for a week, and 2026-03 for a month. An unknown
// time has no name.
func (c *Calendar) Name(at time.Time) string {
	const secondsPerDay = 24 * 60 * 60
	if at.IsZero() {
		return ""
	}
	minute := (at.Unix() - time.Time{}.Unix()) / 60
	if minute == c.lastMinute {
		return c.lastName
	}
	_, offset := at.In(c.zone).Zone()
	// The zone's clock is read as UTC, where no midnight is ever skipped.
	clock := at.UTC().Add(time.Duration(offset) * time.Second)
	day := (clock.Unix() - time.Time{}.Unix()) / secondsPerDay
	name, known := c.names[day]
	if !known {
		name = c.period.name(clock)
		c.names[day] = name
	}
	c.lastMinute, c.lastName = minute, name
	return name
}

func (p Period) name(clock time.Time) string {
	switch p {
	case Month:
		return clock.Format("2006-01")
	case Week:
		sinceMonday := (int(clock.Weekday()) + 6) % 7
		return clock.AddDate(0, 0, -sinceMonday).Format(time.DateOnly)
	default:
		return clock.Format(time.DateOnly)
	}
}
