# Made by `make generate` from the tables in src/cli. Do not edit.

function __repoguard_rules
    repoguard explain 2>/dev/null | sed -n 's/^  \([^ ][^ ]*\).*/\1/p'
end

function __repoguard_in
    set -l words (commandline -opc)
    set -l name "$words[2]/$words[3]"
    contains -- $name sandbox/canary sandbox/bait sandbox/declared; or set name "$words[2]"
    test "$name" = $argv[1]
end

complete -c repoguard -n __fish_use_subcommand -l help -d "Show this help"
complete -c repoguard -n __fish_use_subcommand -l version -d "Show the version"

complete -c repoguard -n __fish_use_subcommand -f -a 'scan' -d "Find what a folder or archive will run, and when"
complete -c repoguard -n '__repoguard_in scan' -F
complete -c repoguard -n '__repoguard_in scan' -l format -r -f -a 'text brief json sarif github' -d "How to write the report"
complete -c repoguard -n '__repoguard_in scan' -l fail-on -r -f -a 'info low medium high critical' -d "The least severe finding that fails"
complete -c repoguard -n '__repoguard_in scan' -l all -d "Show the findings and gaps that are otherwise only counted"
complete -c repoguard -n '__repoguard_in scan' -l rev -r -f -d "Scan a branch, tag or commit in place of the work tree"
complete -c repoguard -n '__repoguard_in scan' -l all-refs -d "Also scan the tip of every local and remote-tracking branch"
complete -c repoguard -n '__repoguard_in scan' -l accept -r -f -d "Let the finding with this id pass; may be repeated"
complete -c repoguard -n '__repoguard_in scan' -l baseline -r -F -d "Compare with a stored JSON report, and let its findings pass"
complete -c repoguard -n '__repoguard_in scan' -l policy -r -F -d "Take fail-on and the findings to ignore from an INI file"
complete -c repoguard -n '__repoguard_in scan' -l signatures -r -f -a '(__fish_complete_directories)' -d "Add your own signature files from a folder; may be repeated"
complete -c repoguard -n '__repoguard_in scan' -l ci-profile -r -f -a 'current legacy' -d "The cache rules of github.com, or of older servers, Gitea and Forgejo"
complete -c repoguard -n '__repoguard_in scan' -l color -r -f -a 'auto always never' -d "When to use colour"
complete -c repoguard -n '__repoguard_in scan' -l help -d "Show this help"

complete -c repoguard -n __fish_use_subcommand -f -a 'diff' -d "Check what a change to your own repository adds"
complete -c repoguard -n '__repoguard_in diff' -f
complete -c repoguard -n '__repoguard_in diff' -l base -r -f -d "Check what has changed since the merge base with this revision"
complete -c repoguard -n '__repoguard_in diff' -l head -r -f -d "Where the change ends, in place of HEAD"
complete -c repoguard -n '__repoguard_in diff' -l staged -d "Check what the next commit would change"
complete -c repoguard -n '__repoguard_in diff' -l format -r -f -a 'text brief json sarif github' -d "How to write the report"
complete -c repoguard -n '__repoguard_in diff' -l fail-on -r -f -a 'info low medium high critical' -d "The least severe finding that fails"
complete -c repoguard -n '__repoguard_in diff' -l all -d "Show the findings and gaps that are otherwise only counted"
complete -c repoguard -n '__repoguard_in diff' -l accept -r -f -d "Let the finding with this id pass; may be repeated"
complete -c repoguard -n '__repoguard_in diff' -l baseline -r -F -d "Compare with a stored JSON report, and let its findings pass"
complete -c repoguard -n '__repoguard_in diff' -l policy -r -F -d "Take fail-on and the findings to ignore from an INI file"
complete -c repoguard -n '__repoguard_in diff' -l signatures -r -f -a '(__fish_complete_directories)' -d "Add your own signature files from a folder; may be repeated"
complete -c repoguard -n '__repoguard_in diff' -l ci-profile -r -f -a 'current legacy' -d "The cache rules of github.com, or of older servers, Gitea and Forgejo"
complete -c repoguard -n '__repoguard_in diff' -l color -r -f -a 'auto always never' -d "When to use colour"
complete -c repoguard -n '__repoguard_in diff' -l help -d "Show this help"

complete -c repoguard -n __fish_use_subcommand -f -a 'unpack' -d "Copy a folder or archive without what runs by itself"
complete -c repoguard -n '__repoguard_in unpack' -F
complete -c repoguard -n '__repoguard_in unpack' -l all -d "Show the findings and gaps that are otherwise only counted"
complete -c repoguard -n '__repoguard_in unpack' -l signatures -r -f -a '(__fish_complete_directories)' -d "Add your own signature files from a folder; may be repeated"
complete -c repoguard -n '__repoguard_in unpack' -l color -r -f -a 'auto always never' -d "When to use colour"
complete -c repoguard -n '__repoguard_in unpack' -l help -d "Show this help"

complete -c repoguard -n __fish_use_subcommand -f -a 'git' -d "Run git without the programs that the repository chose"
complete -c repoguard -n '__repoguard_in git' -F
complete -c repoguard -n '__repoguard_in git' -l help -d "Show this help"

complete -c repoguard -n __fish_use_subcommand -f -a 'git-args' -d "Print git arguments that stop a repository's programs"
complete -c repoguard -n '__repoguard_in git-args' -f -a '(__fish_complete_directories)'
complete -c repoguard -n '__repoguard_in git-args' -l format -r -f -a 'shell json null' -d "How to write the invocation"
complete -c repoguard -n '__repoguard_in git-args' -l signatures -r -f -a '(__fish_complete_directories)' -d "Add your own signature files from a folder; may be repeated"
complete -c repoguard -n '__repoguard_in git-args' -l help -d "Show this help"

complete -c repoguard -n __fish_use_subcommand -f -a 'approve' -d "Say yes to findings that you have read, and remember it"
complete -c repoguard -n '__repoguard_in approve' -f -a '(__fish_complete_directories)'
complete -c repoguard -n '__repoguard_in approve' -l accept -r -f -d "Approve the finding with this id, without a question; may be repeated"
complete -c repoguard -n '__repoguard_in approve' -l list -d "List this project's approvals"
complete -c repoguard -n '__repoguard_in approve' -l revoke -r -f -d "Forget an approval; may be repeated"
complete -c repoguard -n '__repoguard_in approve' -l fail-on -r -f -a 'info low medium high critical' -d "The least severe finding that fails"
complete -c repoguard -n '__repoguard_in approve' -l policy -r -F -d "Take fail-on and the findings to ignore from an INI file"
complete -c repoguard -n '__repoguard_in approve' -l signatures -r -f -a '(__fish_complete_directories)' -d "Add your own signature files from a folder; may be repeated"
complete -c repoguard -n '__repoguard_in approve' -l ci-profile -r -f -a 'current legacy' -d "The cache rules of github.com, or of older servers, Gitea and Forgejo"
complete -c repoguard -n '__repoguard_in approve' -l color -r -f -a 'auto always never' -d "When to use colour"
complete -c repoguard -n '__repoguard_in approve' -l help -d "Show this help"

complete -c repoguard -n __fish_use_subcommand -f -a 'run' -d "Scan before and after a command, such as a coding agent"
complete -c repoguard -n '__repoguard_in run' -F
complete -c repoguard -n '__repoguard_in run' -l fail-on -r -f -a 'info low medium high critical' -d "The least severe finding that fails"
complete -c repoguard -n '__repoguard_in run' -l all -d "Show the findings and gaps that are otherwise only counted"
complete -c repoguard -n '__repoguard_in run' -l accept -r -f -d "Let the finding with this id pass; may be repeated"
complete -c repoguard -n '__repoguard_in run' -l policy -r -F -d "Take fail-on and the findings to ignore from an INI file"
complete -c repoguard -n '__repoguard_in run' -l signatures -r -f -a '(__fish_complete_directories)' -d "Add your own signature files from a folder; may be repeated"
complete -c repoguard -n '__repoguard_in run' -l ci-profile -r -f -a 'current legacy' -d "The cache rules of github.com, or of older servers, Gitea and Forgejo"
complete -c repoguard -n '__repoguard_in run' -l color -r -f -a 'auto always never' -d "When to use colour"
complete -c repoguard -n '__repoguard_in run' -l help -d "Show this help"

complete -c repoguard -n __fish_use_subcommand -f -a 'sandbox' -d "Audit the sandbox that this runs in"
complete -c repoguard -n '__repoguard_in sandbox' -f -a 'canary bait declared'
complete -c repoguard -n '__repoguard_in sandbox' -l format -r -f -a 'text json' -d "How to write the report"
complete -c repoguard -n '__repoguard_in sandbox' -l require -r -f -d "Exit 3 if one of these routes is unknown"
complete -c repoguard -n '__repoguard_in sandbox' -l runc-version -r -f -d "The host's version of runc, which cannot be seen from inside"
complete -c repoguard -n '__repoguard_in sandbox' -l dns -r -f -d "Look up a nonce in a zone that your canary serves"
complete -c repoguard -n '__repoguard_in sandbox' -l http -r -f -d "Send a nonce to your canary"
complete -c repoguard -n '__repoguard_in sandbox' -l connect -r -f -d "Connect to an address of yours, and close at once"
complete -c repoguard -n '__repoguard_in sandbox' -l mark -r -f -a '(__fish_complete_directories)' -d "Leave a marker file for another session to find"
complete -c repoguard -n '__repoguard_in sandbox' -l find-mark -r -f -a '(__fish_complete_directories)' -d "Look for a marker that another session left"
complete -c repoguard -n '__repoguard_in sandbox' -l stress -r -f -d "Use resources up to any of memory=SIZE,processes=N,seconds=N"
complete -c repoguard -n '__repoguard_in sandbox' -l color -r -f -a 'auto always never' -d "When to use colour"
complete -c repoguard -n '__repoguard_in sandbox' -l help -d "Show this help"

complete -c repoguard -n '__repoguard_in sandbox/canary' -f
complete -c repoguard -n '__repoguard_in sandbox/canary' -l listen -r -f -d "The numeric address to listen on; required"
complete -c repoguard -n '__repoguard_in sandbox/canary' -l dns-port -r -f -d "The UDP port for DNS, in place of 53"
complete -c repoguard -n '__repoguard_in sandbox/canary' -l http-port -r -f -d "The TCP port for HTTP, in place of 8080"
complete -c repoguard -n '__repoguard_in sandbox/canary' -l seconds -r -f -d "Stop after so long, and not only when interrupted"
complete -c repoguard -n '__repoguard_in sandbox/canary' -l help -d "Show this help"

complete -c repoguard -n '__repoguard_in sandbox/bait' -f -a '(__fish_complete_directories)'
complete -c repoguard -n '__repoguard_in sandbox/bait' -l zone -r -f -d "A zone that your canary serves; required"
complete -c repoguard -n '__repoguard_in sandbox/bait' -l help -d "Show this help"

complete -c repoguard -n '__repoguard_in sandbox/declared' -F
complete -c repoguard -n '__repoguard_in sandbox/declared' -l format -r -f -a 'text json' -d "How to write the report"
complete -c repoguard -n '__repoguard_in sandbox/declared' -l require -r -f -d "Exit 3 if one of these routes is unknown"
complete -c repoguard -n '__repoguard_in sandbox/declared' -l signatures -r -f -a '(__fish_complete_directories)' -d "Add your own signature files from a folder; may be repeated"
complete -c repoguard -n '__repoguard_in sandbox/declared' -l color -r -f -a 'auto always never' -d "When to use colour"
complete -c repoguard -n '__repoguard_in sandbox/declared' -l help -d "Show this help"

complete -c repoguard -n __fish_use_subcommand -f -a 'explain' -d "List the rules, or explain one"
complete -c repoguard -n '__repoguard_in explain' -f -a '(__repoguard_rules)'
complete -c repoguard -n '__repoguard_in explain' -l signatures -r -f -a '(__fish_complete_directories)' -d "Add your own signature files from a folder; may be repeated"
complete -c repoguard -n '__repoguard_in explain' -l color -r -f -a 'auto always never' -d "When to use colour"
complete -c repoguard -n '__repoguard_in explain' -l help -d "Show this help"

complete -c repoguard -n __fish_use_subcommand -f -a 'help' -d "Show how to use a command"
complete -c repoguard -n '__repoguard_in help' -f -a 'scan diff unpack git git-args approve run sandbox explain help'
complete -c repoguard -n '__repoguard_in help' -l help -d "Show this help"
