"""The system calls that a confined program is refused, because Landlock does not govern what they change."""

import ctypes
import errno
import os
import platform
import socket
from collections.abc import Callable
from functools import cache

from seccompy import ArgCmp, CmpOp, Filter

HAS_OLD_CALLS = platform.machine() == "x86_64"  # newer architectures have only `fchmodat` for `chmod`, and so on
ON_SOCKETS = ("socket", "socketpair", "connect")

# A path's mode, owner and attributes. The calls on an open descriptor stay: copying into the scratch folder needs them.
_METADATA = "fchmodat fchmodat2 fchownat setxattr lsetxattr setxattrat removexattr lremovexattr removexattrat"
_OLD_METADATA = "chmod chown lchown"
# What is shared between processes and is no file: System V objects, message queues and the kernel's keys.
_SHARED = "shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop semtimedop semctl mq_open mq_unlink"
_KEYS = "add_key request_key keyctl"
# What root could do to the whole machine. Landlock already refuses to mount, and to trace an outside process.
_MACHINE = """
    acct adjtimex bpf clock_adjtime clock_settime delete_module finit_module init_module kexec_file_load kexec_load
    mount_setattr open_by_handle_at quotactl quotactl_fd reboot setdomainname sethostname setns settimeofday swapoff
    swapon syslog vhangup
"""
_RINGS = "io_uring_setup"  # what is asked through a ring does not pass the filter
# These reach only the peer that they were made with or connected to. A datagram socket can send to any address.
_PAIRED_KINDS = (socket.SOCK_STREAM, socket.SOCK_SEQPACKET)
_KIND_BITS = 0xF  # the rest of a socket's type is flags
_SUCCESS = 0  # as an error number, it has the call return at once
_PR_CAPBSET_DROP, _CAP_NET_ADMIN = 24, 12  # from linux/prctl.h and linux/capability.h


def on_metadata() -> list[str]:
    if HAS_OLD_CALLS:
        return [*_METADATA.split(), *_OLD_METADATA.split()]
    return _METADATA.split()


def refuse_in_this_thread() -> None:
    """For good, and in every process that the thread starts. The kernel answers, so no call is held up."""
    _Compiled(_program(give_up_the_networks_settings())).load()


def add_to(rules: Filter, refuse: Callable[[str], None], may_list_interfaces: bool) -> None:
    """The first rule that matches a call decides it. `refuse` adds the one that refuses a call by its name."""
    for name in on_metadata():  # a filter cannot see the path, and many tools set the mode of their temporary files
        rules.errno(name, _SUCCESS)
    rules.errno(_RINGS, errno.EPERM)  # a program that is refused one goes on without it
    for name in ("socket", "socketpair"):
        for kind in _PAIRED_KINDS:
            rules.allow(name, args=[ArgCmp(0, CmpOp.EQ, socket.AF_UNIX), ArgCmp(1, CmpOp.MASKED_EQ, kind, _KIND_BITS)])
    if may_list_interfaces:  # as Node.js and Go do with this socket
        rules.allow("socket", args={0: socket.AF_NETLINK, 2: socket.NETLINK_ROUTE})
    for name in (*ON_SOCKETS, *_SHARED.split(), *_KEYS.split(), *_MACHINE.split()):
        refuse(name)


def give_up_the_networks_settings() -> bool:
    """Whether the programs that this thread starts cannot change them, as only root's could."""
    return os.geteuid() != 0 or ctypes.CDLL(None).prctl(_PR_CAPBSET_DROP, _CAP_NET_ADMIN, 0, 0, 0) == 0


class _Compiled(Filter):
    """A filter can be loaded only once, and compiling one takes longer than some help pages do."""

    def __init__(self, program: bytes) -> None:
        super().__init__()
        self._compiled = program

    @property
    def program(self) -> bytes:
        return self._compiled


@cache
def _program(may_list_interfaces: bool) -> bytes:
    rules = Filter()
    add_to(rules, lambda name: rules.errno(name, errno.EACCES), may_list_interfaces)
    return rules.program
