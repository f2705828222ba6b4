#!/usr/bin/env bash
# hosts_test.sh MPIRUN TESTS: four hosts train over TCP, lose a rank, and resume. Each is a network namespace, inside
# one that has no way out.
set -euo pipefail

if [[ $1 == --on ]]; then # What mpirun calls in place of ssh.
  exec ip netns exec "$2" unshare --uts sh -c "hostname $2; ${*:3}"
elif [[ $1 != --inside ]]; then
  command -v ip >/dev/null && unshare --map-root-user --net --mount true || exit 77
  exec unshare --map-root-user --net --mount bash "$0" --inside "$@"
fi

mpirun=$2 tests=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$0" "$work/remote"
chmod +x "$work/remote"
cd "$work"

mount -t tmpfs tmpfs /run
ip link set lo up
ip link add switch up type bridge
ip address add 192.0.2.254/24 dev switch
for number in 1 2 3 4; do
  ip netns add "host$number"
  ip link add "port$number" up master switch type veth peer name wire netns "host$number"
  ip -n "host$number" address add "192.0.2.$number/24" dev wire
  ip -n "host$number" link set wire up
  ip -n "host$number" link set lo up
done

train() {
  "$mpirun" --allow-run-as-root --timeout 120 --host host1,host2,host3,host4 --bind-to none -n 4 \
    --prtemca plm_ssh_agent "$work/remote --on" --prtemca plm_ssh_no_tree_spawn 1 --mca pml ob1 --mca btl self,tcp \
    "$tests" --gtest_color=no --gtest_filter=Fit.EndsWhenARankDiesAndResumesFromTheBackup 2>&1
}
if train | tee first; then exit 1; fi
[[ -e died ]]
grep -qE '(exited|terminated).* on node host[1-4]|on node host[1-4] exited' first
train | tee second
[[ $(grep -c 'PASSED.* 1 test' second) == 4 ]]
