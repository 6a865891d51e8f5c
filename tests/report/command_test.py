"""`packer compare` and `packer inspect` as scripts meet them."""
import csv
import io
import json
import shutil
import subprocess
import unittest

from tests.support.programs import CASES, PACKER, FolderTest, run

QUADS = CASES / "quads_ngons_groups.obj"


class Compare(FolderTest):
    def test_a_folder_gives_the_same_figures_in_json_and_csv(self):
        (self.folder / "deep").mkdir()
        for name in ("b.obj", "deep/a.obj", ".hidden.obj", "notes.txt"):
            shutil.copy(CASES / "vertex_colours_bom_crlf.obj", self.folder / name)
        table, page = self.folder / "out.csv", self.folder / "out.html"
        report = json.loads(run(PACKER, "compare", self.folder, "--effort", "0", "--json",
                                "--csv", table, "--html", page))
        rows = [(each["file"], trial["method"], trial["bytes"])
                for each in report["comparisons"] for trial in each["methods"]]
        self.assertEqual(rows, [(row["file"], row["method"], int(row["bytes"]))
                                for row in csv.DictReader(io.StringIO(table.read_text()))])
        self.assertEqual(report["totals"][0]["files"], 2)
        self.assertEqual(report["totals"][0]["methods"][0]["bytes"], 2 * rows[0][2])
        self.assertIn("deep/a.obj", page.read_text())

    def test_a_bad_file_is_named_and_the_others_are_still_compared(self):
        bad = self.folder / "cut.glb"
        bad.write_bytes(b"glTF")
        result = subprocess.run([PACKER, "compare", bad, QUADS, "--method", "delta*"], capture_output=True, text=True)
        self.assertEqual(result.returncode, 1)
        self.assertIn("cut.glb", result.stderr)
        self.assertIn("delta+zstd", result.stdout)

    def test_against_fails_past_the_error(self):
        packed = self.folder / "quads.pk"
        run(PACKER, "mesh", QUADS, "-o", packed, "--error", "0.01", "--effort", "0")
        self.assertIn("within 0.01", run(PACKER, "compare", QUADS, "--against", packed, "--error", "0.01"))
        self.assertIn("vertices", run(PACKER, "compare", QUADS, "--against", packed, "--error", "0.002", status=1))
        run(PACKER, "compare", QUADS, "--against", packed, "--bits", "8", status=2)

    def test_a_report_never_replaces_an_input(self):
        model = shutil.copy(QUADS, self.folder / "model.obj")
        run(PACKER, "compare", model, "--method", "floats", "--csv", model, status=1)
        self.assertEqual(model.read_bytes(), QUADS.read_bytes())

    def test_inspect_adds_up_to_the_file(self):
        packed = self.folder / "both.pk"
        run(PACKER, "pack", QUADS, CASES / "cubic_spline_two_keys.gltf", "-o", packed,
            "--error", "0.01", "--effort", "0")
        report = json.loads(run(PACKER, "inspect", packed, "--json", "--depth", "1"))
        self.assertEqual(sum(child["bytes"] for child in report["tree"]["children"]), packed.stat().st_size)
        self.assertEqual(sum(report["topics"].values()), packed.stat().st_size)
        self.assertLessEqual({"mesh", "clip"}, {child["kind"] for child in report["tree"]["children"]})


if __name__ == "__main__":
    unittest.main()
