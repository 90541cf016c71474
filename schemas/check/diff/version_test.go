package diff

import "testing"

func TestCoversBump(t *testing.T) {
	for _, c := range []struct {
		old, now string
		bump     Bump
		want     bool
	}{
		{"1.2.0", "1.2.0", None, true},
		{"1.2.0", "1.2.0", Patch, false},
		{"1.2.0", "1.2.1", Minor, false},
		{"1.2.0", "1.10.0", Minor, true},
		{"1.2.0", "1.3.0", Major, false},
		{"v1", "v2", Major, true},
		{"2.0.0", "1.0.0", Major, false},
		{"0.3.1", "0.3.2", Minor, true},
		{"0.3.1", "0.3.2", Major, false},
		{"0.3.1", "0.4.0", Major, true},
		{"2.0.0-rc.1", "2.0.0-rc.2", Major, true},
		{"2024-06-20", "2024-09-30", Major, true},
		{"2024-06-20", "2024-06-20", Minor, false},
	} {
		if got := coversBump(c.old, c.now, c.bump); got != c.want {
			t.Errorf("%s to %s for a %s bump: got %v", c.old, c.now, c.bump, got)
		}
	}
}
