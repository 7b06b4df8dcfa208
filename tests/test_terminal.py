import threading

from fairfit import terminal


def test_long_work_gives_a_heartbeat_until_it_ends(monkeypatch):
    spoke, threads = threading.Event(), threading.active_count()
    monkeypatch.setattr(terminal, "say", lambda *_, **__: spoke.set())
    with terminal.heartbeat(0.01):
        assert spoke.wait(60)
    assert threading.active_count() == threads


def test_control_characters_are_escaped(capsys):
    terminal.say("a\x1b[2Jb")
    assert capsys.readouterr().out == "a\\x1b[2Jb\n"
