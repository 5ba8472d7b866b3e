"""`docker run`, and the same command of podman, nerdctl and finch."""

from typing import NamedTuple

from mcplint.values.arguments import (
    Option,
    OptionSyntax,
    Word,
    assignment_in,
    is_computed,
    names,
    read_arguments,
)
from mcplint.values.start import Start

ENGINES = names("docker podman nerdctl finch")
# Nearly all options take a value, before `run` and after it, so these are the ones that do not.
_ENGINE_SWITCHES = names(
    "-D --debug --tls --tlsverify -r --remote --syslog --transient-store --noout -v --version"
)
RUN_SWITCHES = names(
    """-d -i -t -P -q --detach --interactive --tty --publish-all --quiet --rm --init --privileged
    --read-only --no-healthcheck --oom-kill-disable --sig-proxy --disable-content-trust --help
    --use-api-socket --env-host --http-proxy --no-hostname --no-hosts --passwd --read-only-tmpfs
    --replace --rmi --tls-verify --unsetenv-all --rootfs"""
)
_RUN_VALUES = names(
    """-a -c -e -h -l -m -p -u -v -w --add-host --annotation --arch --attach --authfile --cap-add
    --cap-drop --cgroup-parent --cgroupns --cgroups --cidfile --detach-keys --device --domainname
    --entrypoint --env --env-file --env-merge --expose --gidmap --gpus --group-add --hostname --ip
    --ip6 --ipc --isolation --kernel-memory --label --label-file --link --link-local-ip --log-driver
    --log-opt --mac-address --mount --name --net --net-alias --network --network-alias --os --pid
    --oom-score-adj --pids-limit --platform --pod --publish --pull --restart --runtime --secret
    --security-opt --shm-size --stop-signal --stop-timeout --storage-opt --sysctl --systemd --tmpfs
    --timeout --tz --uidmap --ulimit --umask --unsetenv --user --userns --uts --variant --volume
    --volume-driver --volumes-from --workdir"""
)
_RUN_VALUE_PREFIXES = ("--blkio-", "--cpu", "--device-", "--dns", "--health-", "--memory")
_UNNAMED_IMAGE = names("compose exec start attach build buildx create load import play kube mcp")
_FALSE = names("false False FALSE f F 0")


class Container(NamedTuple):
    """A `docker run`."""

    verb: Word
    options: list[Option]
    image: Word | None
    arguments: list[Word]
    """The words after the image."""

    def named(self, *flags: str) -> list[Option]:
        return [option for option in self.options if option.flag in flags]

    def switch(self, *flags: str) -> Option | None:
        """The option that turns a switch on. The last mention wins."""
        mentions = self.named(*flags)
        return mentions[-1] if mentions and mentions[-1].value not in _FALSE else None


class EngineStart(NamedTuple):
    start: Start
    container: Container | None


def read_engine(words: list[Word]) -> EngineStart:
    start = Start()
    words = _after_engine_options(words)
    if words and words[0].text == "container":
        words = words[1:]
    if not words or words[0].text != "run":
        if words and (words[0].text in _UNNAMED_IMAGE or is_computed(words[0].text)):
            start.install_unnamed(words[:1])
        start.arguments = words
        return EngineStart(start, None)

    found = read_arguments(words[1:], _run_syntax(words))
    image = found.operands[0] if found.operands else None
    options = [_tidy(option) for option in found.options]
    container = Container(words[0], options, image, found.operands[1:])
    start.doubts += found.doubts(hides_commands=False)
    start.assignments += [assignment_in(word) for word in found.values("-e", "--env")]
    start.arguments = container.arguments
    if image and container.switch("--rootfs"):
        start.local_packages.append(image)
    elif image:
        start.install("docker", image)
    start.run_own_command(found.values("--entrypoint")[-1:] + container.arguments)
    return EngineStart(start, container)


def _after_engine_options(words: list[Word]) -> list[Word]:
    index = 0
    while index < len(words) and words[index].text.startswith("-"):
        text = words[index].text
        has_its_value = "=" in text or (len(text) > 2 and not text.startswith("--"))
        following = [word.text for word in words[index + 1 : index + 3]]
        is_before_the_verb = following[:1] == ["run"] and following[1:] != ["run"]
        stands_alone = has_its_value or text in _ENGINE_SWITCHES or is_before_the_verb
        index += 1 if stands_alone else 2
    return words[index:]


def _run_syntax(words: list[Word]) -> OptionSyntax:
    of_a_family = {word.text for word in words if word.text.startswith(_RUN_VALUE_PREFIXES)}
    return OptionSyntax(_RUN_VALUES | of_a_family, RUN_SWITCHES)


def _tidy(option: Option) -> Option:
    """`-e NAME` in one argument has a space before its value."""
    return option._replace(value=(option.value or "").lstrip(" ") or None)
