"""Each change, as a function from the board to the task as it would be afterwards. None of them alters the board.

A change that is already made succeeds, and returns the task as it is.
"""

from .board import Board, Refused, State, Task


def find(board: Board, id: int) -> Task:
    if id not in board.tasks:
        raise Refused(f"there is no task {id}")
    return board.tasks[id]


def known_member(board: Board, member: str) -> str:
    if member not in board.members:
        raise Refused(f"there is no member {member}; the members are {', '.join(board.members)}")
    return member


def known_label(board: Board, label: str) -> str:
    if label not in board.labels:
        raise Refused(f"there is no label {label}; the labels are {', '.join(board.labels)}")
    return label


def _unfinished(board: Board, id: int) -> Task:
    task = find(board, id)
    if task.state is State.DONE:
        raise Refused(f"task {id} is done, and must be reopened first")
    return task


def create(board: Board, title: str, priority: str = "normal", points: int = 1) -> Task:
    return Task(max(board.tasks, default=0) + 1, title, priority=priority, points=points)


def edit(board: Board, id: int, title: str = "", priority: str = "", points: int = 0) -> Task:
    task = _unfinished(board, id)
    return task._replace(title=title or task.title, priority=priority or task.priority, points=points or task.points)


def assign(board: Board, id: int, member: str) -> Task:
    task = _unfinished(board, id)
    if known_member(board, member) in board.away and member != task.assignee:
        raise Refused(f"{member} is away, and can take no task")
    return task._replace(assignee=member)


def start(board: Board, id: int) -> Task:
    task = _unfinished(board, id)
    if task.state is State.ACTIVE:
        return task
    if task.assignee is None:
        raise Refused(f"task {id} has no assignee, and must be assigned first")
    waiting = [str(blocker) for blocker in task.blockers if board.tasks[blocker].state is not State.DONE]
    if waiting:
        raise Refused(f"task {id} has blockers that are not done: {', '.join(waiting)}")
    return task._replace(state=State.ACTIVE)


def close(board: Board, id: int) -> Task:
    task = find(board, id)
    if task.state is State.OPEN:
        raise Refused(f"task {id} is open, and must be started first")
    return task._replace(state=State.DONE)


def reopen(board: Board, id: int) -> Task:
    task = find(board, id)
    if task.state is State.ACTIVE:
        raise Refused(f"task {id} is active, and only a done task can be reopened")
    return task._replace(state=State.OPEN)


def comment(board: Board, id: int, text: str) -> Task:
    task = find(board, id)
    if text in task.comments:
        return task
    return task._replace(comments=(*task.comments, text))


def block(board: Board, id: int, blocker: int) -> Task:
    task = _unfinished(board, id)
    if _waits_for(board, blocker, id):
        raise Refused(f"task {id} would then wait for itself")
    return task._replace(blockers=tuple(sorted({*task.blockers, blocker})))


def _waits_for(board: Board, id: int, other: int) -> bool:
    return id == other or any(_waits_for(board, blocker, other) for blocker in find(board, id).blockers)


def unblock(board: Board, id: int, blocker: int) -> Task:
    task = _unfinished(board, id)
    find(board, blocker)
    return task._replace(blockers=tuple(each for each in task.blockers if each != blocker))


def add_label(board: Board, id: int, label: str) -> Task:
    task = _unfinished(board, id)
    return task._replace(labels=tuple(sorted({*task.labels, known_label(board, label)})))


def remove_label(board: Board, id: int, label: str) -> Task:
    task = _unfinished(board, id)
    known_label(board, label)
    return task._replace(labels=tuple(each for each in task.labels if each != label))
