import os
import signal
import subprocess
import time
import unittest
from pathlib import Path

from command import PROGRAM, CommandTest, compile_shader, get_features


class Batch(CommandTest):
    def test_relative_paths_are_preserved(self):
        self.write("src/a.spv", compile_shader("hash"))
        self.write("src/deep/B.SPV", compile_shader("plain"))
        self.write("src/text.spvasm", self.get_text("in.spv", "-S", "--lower=none"))
        self.write("src/notes.txt", "not a shader")
        self.write("other/c.bin", compile_shader("hash"))
        os.symlink("..", "src/deep/loop")
        run = self.run_command("src/", "other/c.bin", "--out-dir", "new/out")
        self.assertEqual(self.list_files("new/out"), ["a.spv", "c.bin", "deep/B.SPV", "text.spv"])
        self.assertEqual(self.read("new/out/a.spv"), self.lower_module())
        self.assertEqual(run.stderr, b"4 files: 4 lowered, 0 failed\n")

    def test_assembly_outputs_get_the_spvasm_extension(self):
        self.run_command(
            "in.spv", self.write("b.bin", compile_shader("plain")), "-S", "--out-dir", "out"
        )
        self.assertEqual(self.list_files("out"), ["b.bin.spvasm", "in.spvasm"])

    def test_threads_change_neither_modules_nor_messages(self):
        for index in range(30):
            self.write(
                f"src/{index:02}.spv", compile_shader(("hash", "atomic", "plain")[index % 3])
            )
        serial, parallel = (
            self.run_command("src", "--report", "--out-dir", count, "-j", count, status=1)
            for count in ("1", "8")
        )
        self.assertEqual((serial.stdout, serial.stderr), (parallel.stdout, parallel.stderr))
        self.assertEqual(len(self.list_files("8")), 20)
        for name in self.list_files("1"):
            self.assertEqual(self.read(f"1/{name}"), self.read(f"8/{name}"))

    def test_a_failed_job_does_not_stop_the_batch(self):
        self.write("bad.spv", b"\0" * 40)
        self.write("atomic.spv", compile_shader("atomic"))
        os.mkdir("empty")
        inputs = ["bad.spv", "absent.spv", "empty", "-", "atomic.spv", "in.spv"]
        outcomes = self.get_outcomes(*inputs, "--out-dir", "out", status=2)
        self.assertEqual([outcome["input"] for outcome in outcomes], inputs)
        self.assertEqual([outcome["status"] for outcome in outcomes], [2, 2, 2, 2, 1, 0])
        self.assertEqual(self.list_files("out"), ["in.spv"])

    def test_two_inputs_never_share_an_output(self):
        self.write("a/x.spv", compile_shader("hash"))
        self.write("b/x.spvasm", self.get_text("in.spv", "-S"))
        self.expect_error(
            "b/x.spvasm would also be written", "a", "b", "in.spv", "--out-dir", "out"
        )
        self.assertEqual(self.list_files("out"), ["in.spv"])

    def test_two_inputs_never_share_an_output_through_a_symlink(self):
        os.mkdir("out")
        os.symlink("in.spv", "out/b.spv")
        self.write("b.spv", compile_shader("plain"))
        self.expect_error("would also be written", "in.spv", "b.spv", "--out-dir", "out")
        self.assertEqual(self.list_files("out"), [])

    def test_an_output_never_replaces_another_input(self):
        self.write("a/sub/x.spv", compile_shader("hash"))
        self.write("out/sub/x.spv", compile_shader("plain"))
        self.expect_error("would overwrite the input", "a", "out/sub/x.spv", "--out-dir", "out")
        self.assertEqual(self.read("out/sub/x.spv"), compile_shader("plain"))

    def test_an_input_given_twice_is_lowered_once(self):
        self.assertEqual(len(self.get_outcomes("in.spv", "./in.spv", "--out-dir", "out")), 1)

    def test_earlier_outputs_are_not_inputs(self):
        for _ in range(2):
            self.run_command(".", "--out-dir", "out")
        self.assertEqual(self.list_files("out"), ["in.spv"])

    def test_a_directory_is_lowered_in_place(self):
        self.run_command(".", "--out-dir", ".")
        self.assertEqual(get_features(self.read("in.spv")), set())

    def test_a_value_applies_to_the_modules_that_have_its_id(self):
        self.write("seeded.spv", compile_shader("seeded"))
        self.run_command(".", "--out-dir", "out", "--spec", "3=9")
        expected = self.lower_module("--spec", "3=9", source="seeded.spv")
        self.assertEqual(self.read("out/seeded.spv"), expected)

    def test_progress_is_shown_on_a_terminal(self):
        self.write("b.spv", compile_shader("plain"))
        self.assertRegex(self.run_on_terminal(".", "--out-dir", "out"), "1/2 files.*2 lowered")


class Signals(CommandTest):
    FILE_COUNT = 200

    def start_batch(self, **options):
        """Returns a batch process that is stopped while one of its temporary files exists."""
        for index in range(self.FILE_COUNT):
            self.write(f"src/{index}.spv", compile_shader("plain"))
        command = [PROGRAM, "src", "--out-dir", "src", "-j", "3"]
        for _ in range(100):
            process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **options)
            self.addCleanup(process.wait)
            self.addCleanup(process.kill)
            while process.poll() is None:
                os.kill(process.pid, signal.SIGSTOP)
                os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
                if any(Path("src").glob(".*.tmp")):
                    return process
                os.kill(process.pid, signal.SIGCONT)
                time.sleep(0.0005)
        self.fail("no temporary file was observed")

    def interrupt_batch(self, signal_number, disposition):
        process = self.start_batch(preexec_fn=lambda: signal.signal(signal_number, disposition))
        process.send_signal(signal_number)
        process.send_signal(signal.SIGCONT)
        return process.wait(timeout=120)

    def test_termination_leaves_no_temporary_file(self):
        for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGPIPE):
            with self.subTest(signal_number.name):
                status = self.interrupt_batch(signal_number, signal.SIG_DFL)
                self.assertEqual(status, -signal_number)
                self.assertEqual(len(os.listdir("src")), self.FILE_COUNT)

    def test_an_ignored_signal_stays_ignored(self):
        self.assertEqual(self.interrupt_batch(signal.SIGHUP, signal.SIG_IGN), 0)


if __name__ == "__main__":
    unittest.main()
