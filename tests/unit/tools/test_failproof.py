from support.tool_files import failproof_row, read, write


def test_its_own_fields_tell_it_from_native_cases(tmp_path):
    write(tmp_path / "a.jsonl", (failproof_row(),))
    write(tmp_path / "b.jsonl", (failproof_row() | {"kind": "case"},))
    reading = read(tmp_path)
    assert reading.formats == ["failproof", "native"]
    assert reading.column("classification") == ["pass", "pass"]


def test_the_response_is_the_output_and_the_details_are_the_reason(tmp_path):
    failed = failproof_row() | {"classification": {"primary": "fail", "details": {"why": "late"}}}
    reading = read(write(tmp_path / "a.jsonl", (failproof_row(), failed, [], {"case_id": "c"})))
    texts = [(fields["output"], fields.get("reason")) for fields in reading.fields]
    assert texts == [("ok", None), ("ok", '{"why": "late"}')]
    assert [item.line for item in reading.rejected] == [3, 4]
