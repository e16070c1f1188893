# Prints `make help` from the makefiles: `##@ Title` starts a group, and `## text` describes the target on its line.
/^##@ / { printf "%s%s\n", groups++ ? "\n" : "", substr($0, 5) }
/^[a-z][a-z-]*:.* ## / { printf "  %-20s%s\n", substr($1, 1, index($1, ":") - 1), substr($0, index($0, " ## ") + 4) }
