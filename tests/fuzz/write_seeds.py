"""write_seeds.py FOLDER: gives each reader valid inputs to start from, and words to insert."""

import json
import os
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("FLEETSIM_DATA", ROOT / "data"))


def uncommented(path):
    return json.loads(re.sub(r'("(?:\\.|[^"\\])*")|//.*', lambda m: m[1] or "", path.read_text()))


def laid_over(base, layer):
    if not (isinstance(base, dict) and isinstance(layer, dict)):
        return layer
    return {**base, **{key: laid_over(base.get(key), value) for key, value in layer.items()}}


def whole(path):
    """With what it extends, since the fuzzer reads no other file."""
    scenario = uncommented(path)
    base = scenario.pop("extends", None)
    return laid_over(whole(path.parent / base), scenario) if isinstance(base, str) else scenario


EXPRESSIONS = [
    "in_service{zone=a,market=on_demand} >= 2 and not pending > 0",
    "longest(shortfall > 0) <= 1h30m or seconds(utilization > 100) == 0",
    "max(cost * (2 - cost)) / mean(-vcpus{group='web'}) + hours(pods_pending{workload=api})",
    "increase(launched{reason=refresh,refreshed=true}) != min(refreshes{status=Successful})",
    "unserved / requests < 1e-3",
]
SERIES = [
    b"\ntime,load\n0,1200.5\n1800,980\n3600,15\n",
    b',"where":{"zone":"a"},"repeat":true\nTitle\n\ndate;zone;v\n13.03.26 8:00;a;1.200,5\n'
    b"14.03.26 9:00 PM;a;\nTotal;;3\n",
    b"\ntime,duration\n0,90\n30,\n45,2.5\n",
    b',"duration_column":"took","duration_unit":"ms","where":{"queue":"ci"}\ntime;queue;took\n'
    b"2026-01-05 08:00;ci;1500\n2026-01-05 08:01;ci;20\n",
    b',"step":"5m","scale":2,"noise":0.1\n"load"\r\n5\r\n#N/A\r\n7%\r\n',
    b',"count_per":"60s","origin":"2026-01-05T00:00:00Z"\n2026-01-05T00:00:01.5+08:00\t/a\n'
    b"Mon, 05 Jan 2026 00:02:00 GMT\t/b\n",
    b',"time_unit":"d","decimal":".","column":"v","time_column":"t"\nt|v\n46095|1\n46096|2\n',
    b',"date_order":"ymd","per":"1m"\nday,clock,v\n26/3/4,8:00,1\n26/3/4,9:00,2\n',
    b"\n" + "时间,请求\n2026年3月13日 上午 11:30,5\n".encode("gbk"),
    b"\n" + "time\tload\n0:00\t1\n0:30\t2\n".encode("utf-16"),
    b'\n{"metadata": {"gap_seconds": 60}, "data": [1, 2]}',
    b'\n{"data": {"result": [{"metric": {"job": "a"}, "values": [[1773442800, "5"]]}]}}',
    b',"count_per":"1s","where":{"status":"200"}\n'
    b'192.0.2.1 - - [05/Jan/2026:00:00:05 +0800] "GET /a?b HTTP/1.1" 200 512 "-" "c"\n',
    b',"per":"1m","gaps":"zero"\n Time [min] | n\n-----+---\n 0 | 1.2K req/m\n 1 | undefined\n'
    b" 9 | 1 200\n(3 rows)\n",
    b'\nReport,,\nPeriod,60,\n"@timestamp",Count\n"Mar 3rd, 2026 @ 00:00:00.000","1,100"\n'
    b"Tue Mar 3 01:00:00 UTC 2026,9\nTotal,1109\nMax,1100\n",
    b'\n{"time": 0, "v": 1}\n{"time": 60, "v": 2}\n',
    b'\n{"status": "error", "errorType": "timeout", "error": "slow", "errors": [{"title": "a"}]}',
    b'\n{"warnings": ["w"], "data": {"resultType": "vector", "result": [{"metric":'
    b' {"__name__": "a_total"}, "value": [1773442800, "5"]}]}}',
    b'\n[{"target": "a", "tags": {"b": "c"}, "datapoints": [[5, 1773442800], [null, 1773442860]]}]',
    b'\n{"res_type": "time_series", "series": [{"tag_set": ["host:a"], "expression": "a",'
    b' "pointlist": [[1773442800000, 5]]}]}',
    b'\n{"data": {"attributes": {"series": [{"group_tags": ["a:b"]}], "times": [1773442800000],'
    b' "values": [[5]]}}}',
    b'\n{"MetricDataResults": [{"Id": "q", "Label": "RequestCount", "StatusCode": "PartialData",'
    b' "Timestamps": ["2026-01-05T00:00:00Z"], "Values": [5]}], "Messages": []}',
    b'\n{"Label": "a", "Datapoints": [{"Timestamp": "2026-01-05T00:00:00Z", "Unit": "Count",'
    b' "ExtendedStatistics": {"p99": 5}}]}',
    b'\n[{"Success": true, "NextToken": "a", "Datapoints":'
    rb' "[{\"timestamp\":1773442800000,\"instanceId\":\"i\",\"Sum\":5}]"}]',
    b'\n[{"Timestamp": "2016-01-01T01:00:00Z", "SpotPrice": "15"}]',
    b'\n{"r": {"instanceTypePrices": {"t": {"vcpu": 2, "memory": 8, "gpu": 1, "zones": ["a"],'
    b' "onDemandPricePerHour": 0.5, "spotPricePerHour": {"a": 0.1}}}}}',
]
CRON = ["1", "1,2,3", "1-5", "0 8 ? * 1-5", "30 */2 LW * ?", "0 0 ? 1-6/2 5#3", "0 9 ? * 5L",
        "TZ=+08 * * 9-17 * * ?"]
MANIFESTS = [
    b"""apiVersion: v1
kind: List
items:
- {kind: PriorityClass, metadata: {name: p}, value: 5, globalDefault: true}
- {kind: LimitRange, metadata: {name: l}, spec: {limits: [{default: &d {cpu: 1, memory: 1Gi}}]}}
- kind: Deployment
  metadata: {name: a}
  spec:
    template:
      spec:
        initContainers: [{restartPolicy: Always, resources: {limits: {<<: *d, cpu: 5m}}}]
        containers: [{name: "a"}]
        volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]
""",
    b'{"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": {"name": "a"}, "spec":'
    b' {"template": {"spec": {"nodeSelector": {"a": "b"}, "containers": [{"name": "a"}]}}}}',
]


def quoted_words(pattern):
    """The short string literals of these sources, as a libFuzzer dictionary."""
    text = "".join(path.read_text() for path in ROOT.glob(pattern))
    words = set(re.findall(r'"([\w.@/-]{2,60})"', text, re.ASCII))
    return "".join(f'"{word}"\n' for word in sorted(words))


def main(folder):
    imports = [*ROOT.glob("tests/fixtures/**/*.*"), *DATA.glob("iac/**/*.json")]
    seeds = {
        "scenario": [json.dumps(whole(path)).encode() for path in ROOT.glob("scenarios/**/*.json")],
        "expression": [text.encode() for text in EXPRESSIONS],
        "series": SERIES,
        "cron": [text.encode() for text in CRON],
        "import": [json.dumps(uncommented(path), separators=(",", ":")).encode()
                   for path in imports],
        "manifests": [*MANIFESTS, *(path.read_bytes() for path in ROOT.glob("examples/**/*.yaml"))],
    }
    sources = {"scenario": "sim/**/*_fields.cpp", "expression": "sim/model/**/*.h",
               "series": "sim/input/series/**/*.cpp", "cron": "sim/**/cron*.cpp",
               "import": "sim/**/import/**/*.cpp", "manifests": "sim/import/kubernetes/**/*.cpp"}
    for reader, inputs in seeds.items():
        (folder / reader).mkdir(parents=True, exist_ok=True)
        (folder / f"{reader}.dict").write_text(quoted_words(sources[reader]))
        for index, content in enumerate(inputs):
            (folder / reader / f"seed-{index}").write_bytes(content)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
