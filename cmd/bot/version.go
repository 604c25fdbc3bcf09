package main

import "runtime/debug"

// version is set when a release is built.
var version string

// currentVersion falls back on the version that the go command derives from the checkout.
func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}
