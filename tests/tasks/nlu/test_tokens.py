import goldsuite


def test_the_same_tags_on_other_tokens_are_other_slots(folder):
    record = '{{"text": "to New York", "tokens": {}, "tags": ["O", "B-city"]}}\n'
    gold = folder.write("gold.jsonl", record.format('["to", "New York"]'))
    test = folder.write("test.jsonl", record.format('["to New", "York"]'))
    assert goldsuite.score(gold, test).suites[0].kinds == {"slot-span": 1}
