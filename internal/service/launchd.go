package service

import (
	"fmt"
	"html"
	"strconv"
	"strings"

	"quoth/internal/source"
)

const launchdLabel = "quoth.sync"

const launchdAgent = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>%s</string>
  <key>ProgramArguments</key>
  <array>
%s  </array>
  <key>EnvironmentVariables</key>
  <dict>
%s  </dict>
  <key>RunAtLoad</key><true/>
  <key>StartInterval</key><integer>%d</integer>
  <key>ProcessType</key><string>Background</string>
  <key>StandardErrorPath</key><string>%s</string>
</dict>
</plist>
`

func launchd(env source.Env, job Job, user int) Plan {
	var arguments, variables strings.Builder
	for _, word := range job.Command {
		fmt.Fprintf(&arguments, "    <string>%s</string>\n", html.EscapeString(word))
	}
	for _, variable := range job.Variables {
		name, value, _ := strings.Cut(html.EscapeString(variable), "=")
		fmt.Fprintf(&variables, "    <key>%s</key><string>%s</string>\n", name, value)
	}
	path, domain := env.InHome("Library", "LaunchAgents", launchdLabel+".plist"), "gui/"+strconv.Itoa(user)
	log, unload := html.EscapeString(env.InHome("Library", "Logs", "quoth.log")), step("launchctl", "bootout", domain+"/"+launchdLabel)
	return Plan{
		Scheduler: "launchd",
		Files:     []File{{Path: path, Text: fmt.Sprintf(launchdAgent, launchdLabel, &arguments, &variables, int(job.Every.Seconds()), log)}},
		Start:     []Step{{Command: unload.Command, Optional: true}, step("launchctl", "bootstrap", domain, path)},
		Stop:      []Step{unload},
	}
}
