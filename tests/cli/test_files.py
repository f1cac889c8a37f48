import os
import resource
import stat
import unittest

from command import CommandTest, compile_shader


class Output(CommandTest):
    def test_standard_streams(self):
        self.run_command("in.spv", "-o", "out.spv")
        piped = self.run_command("-", "-o", "-", input=compile_shader("hash")).stdout
        self.assertEqual(piped, self.read("out.spv"))

    def test_in_place_keeps_permissions(self):
        expected = self.lower_module()
        os.chmod("in.spv", 0o640)
        self.run_command("in.spv", "-o", "in.spv")
        self.assertEqual(self.read("in.spv"), expected)
        self.assertEqual(stat.S_IMODE(os.stat("in.spv").st_mode), 0o640)
        self.assertEqual(self.list_files("."), ["in.spv"])

    def test_a_rejection_preserves_the_old_output(self):
        self.write("out.spv", "old")
        self.run_command(
            self.write("truncated.spv", compile_shader("hash")[:-6]), "-o", "out.spv", status=2
        )
        self.run_command(
            self.write("atomic.spv", compile_shader("atomic")), "-o", "out.spv", status=1
        )
        self.assertEqual(self.read("out.spv"), b"old")

    def test_a_failed_write_preserves_the_input(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        for name in ("in.spv", "new.spv"):
            self.expect_error(
                f"cannot write {name}", "in.spv", "-o", name, preexec_fn=limit_file_size
            )
        self.assertEqual(self.read("in.spv"), compile_shader("hash"))
        self.assertEqual(self.list_files("."), ["in.spv"])

    def test_unwritable_standard_output_is_an_error(self):
        with open("in.spv", "rb") as read_only:
            for arguments in (["in.spv", "-o", "-"], ["in.spv", "--report"], ["--list"]):
                self.expect_error("cannot write", *arguments, stdout=read_only)

    def test_unwritable_paths(self):
        os.mkdir("directory")
        os.symlink("loop", "loop")
        for path in ("missing/out.spv", "directory", "in.spv/out.spv", "loop"):
            self.expect_error(f"cannot write {path}: ", "in.spv", "-o", path)
        self.assertEqual(self.list_files("."), ["in.spv"])

    @unittest.skipIf(os.geteuid() == 0, "root may write any file")
    def test_a_read_only_file_is_not_replaced(self):
        os.chmod(self.write("out.spv", "old"), 0o444)
        self.expect_error("Permission denied", "in.spv", "-o", "out.spv")
        self.assertEqual(self.read("out.spv"), b"old")

    def test_links_are_written_through(self):
        self.write("real/old.spv", "old")
        os.mkdir("links")
        for name in ("old.spv", "new.spv"):
            os.symlink(f"../real/{name}", f"links/{name}")
            self.run_command("in.spv", "-o", f"links/{name}")
            self.assertTrue(os.path.islink(f"links/{name}"))
            self.assertEqual(self.read(f"real/{name}"), self.lower_module())

    def test_a_special_file_is_written_and_not_replaced(self):
        os.mkfifo("pipe")
        with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
            self.run_command("in.spv", "-o", "pipe")
            self.assertEqual(reader.read(), self.lower_module())

    def test_a_named_descriptor_keeps_its_file(self):
        with open("log", "ab") as log:
            log.write(b"first")
            log.flush()
            self.run_command("in.spv", "-o", "/dev/fd/1", stdout=log)
        self.assertEqual(self.read("log"), b"first" + self.lower_module())

    def test_the_longest_name(self):
        self.run_command("in.spv", "-o", "n" * 255)
        self.assertEqual(self.read("n" * 255), self.lower_module())

    def test_a_binary_is_not_shown_on_a_terminal(self):
        self.assertIn("add -S", self.run_on_terminal("in.spv", "-o", "-"))


class Input(CommandTest):
    def test_missing_and_empty(self):
        self.expect_error("absent.spv: cannot read: No such file", "absent.spv", "-o", "out.spv")
        self.expect_error("empty.spv: ", self.write("empty.spv", ""), "-o", "out.spv")
        self.expect_error("standard input: ", "-", "-o", "out.spv")

    def test_a_file_over_the_size_limit(self):
        os.truncate("in.spv", (256 << 20) + 4)
        self.expect_error("limit of 256 MiB", "in.spv", "-o", "out.spv")

    def test_file_names_are_escaped(self):
        run = self.run_command(b'a\x1b[2J\n\xc3\xa9\\"\xff\xe2\x80\xae.spv', "-o", "-", status=2)
        self.assertIn(r"a\u{1b}[2J\né\"\x{ff}\u{202e}.spv: cannot read", run.stderr.decode())


if __name__ == "__main__":
    unittest.main()
