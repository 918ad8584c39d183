package compatibility

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var commands = []string{
	"serve", "demo", "person add", "person link", "key create", "import", "export",
	"backup", "restore", "check", "agent", "run",
}

// optionPattern matches a flag, an environment variable or a positional argument in a command's help.
var optionPattern = regexp.MustCompile(`--[a-z][a-z-]*|\$[A-Z_]+|<[a-z-]+>`)

func TestCommandsKeepTheirFlagsVariablesAndArguments(t *testing.T) {
	t.Parallel()
	binary := filepath.Join(t.TempDir(), "leasebook")
	output, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "../../cmd/web").CombinedOutput()
	require.NoError(t, err, "%s", output)

	var options []string
	for _, command := range commands {
		help, err := exec.CommandContext(t.Context(), binary, append(strings.Fields(command), "--help")...).Output()
		require.NoError(t, err, command)
		require.Contains(t, string(help), "Usage: leasebook "+command)
		for _, option := range optionPattern.FindAllString(string(help), -1) {
			options = append(options, command+" "+option)
		}
	}

	assertRecordedLinesRemain(t, "command_line.txt", options)
}
