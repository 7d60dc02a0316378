"""Finding targets: by name, by selection, from documents and manifests, early or late."""

import json

import pytest
import yaml

from tests.support.api import unique
from tests.support.kinds import Kind, ready, unready
from waiter.resources.builtin import BUILT_IN


def test_every_spelling_of_a_type_finds_it(api, namespace, wait):
    word = unique("Gizmo").replace("-", "")
    kind = Kind(word, short=(f"s{word[-8:]}",)).install(api)
    api.create(kind.object("a", namespace, ready()))
    forms = [
        word,
        word.upper(),
        kind.plural,
        *kind.short,
        kind.name,
        f"{word}.v1.{kind.group}",
        f"{kind.short[0]}.{kind.group}",
    ]
    done = wait(*(f"{form}/a" for form in forms), "-o", "json", "--timeout=30").ends(0)
    assert {(each["kind"], each["name"], each["state"]) for each in done.objects} == {(word, "a", "ready")}
    wait(kind.name, "--timeout=0", "a").ends(0)
    wait(f"{word}.v2.{kind.group}/a", "--timeout=0").ends(1, "is not served yet")


def test_a_type_in_two_groups_is_refused_unless_one_is_built_in(api, namespace, wait):
    word = unique("Twin").replace("-", "")
    twins = [Kind(word).install(api) for _ in range(2)]
    wait(f"{word}/a", "--timeout=30").ends(2, twins[0].name, twins[1].name)
    Kind("LimitRange").install(api)
    api.create({"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "a", "namespace": namespace}})
    assert wait("limitrange/a", "-o", "json", "--timeout=0").ends(0).objects[0]["apiVersion"] == "v1"


def test_the_table_of_built_in_kinds_agrees_with_the_server(api):
    for known in (each for each in BUILT_IN if "beta" not in each.version):  # a server leaves those switched off
        listed = api.call("GET", f"/apis/{known.api_version}" if known.group else "/api/v1")["resources"]
        (served,) = (each for each in listed if each["name"] == known.plural)
        assert (served["kind"], served["namespaced"], served.get("shortNames", [])) == (
            known.kind,
            known.namespaced,
            list(known.aliases),
        )


def test_a_config_map_a_kind_an_object_and_a_status_may_all_come_late(api, namespace, wait):
    kind = Kind()
    running = wait("--configmap", "targets").says("ConfigMap").says("does not exist yet")
    document = yaml.safe_dump({"targets": [{"crd": kind.name}, {"resource": kind.name, "name": "a"}]})
    api.create(
        {
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": "targets", "namespace": namespace},
            "data": {"any": document},
        }
    )
    running.says("is not served yet")
    kind.install(api)
    running.says(f"Widget {namespace}/a: it does not exist yet")
    made = api.create(kind.object("a", namespace))
    running.says("it has no status yet").keeps_running()
    api.set_status(made, ready())
    running.ends(0, "2 ready")


def test_a_config_map_may_be_in_another_namespace(api, namespace, widgets, make, wait):
    make("a", ready())
    other, document = api.namespace(), json.dumps({"targets": [{"resource": widgets.name, "name": "a"}]})
    metadata = {"name": "targets", "namespace": other}
    api.create({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"waiter.yaml": document}})
    wait(f"--configmap={other}/targets", "--timeout=0").ends(0, f"Widget {namespace}/a")


def test_a_selection_is_live_and_needs_its_minimum(api, widgets, make, wait):
    running = wait(widgets.name, "-l", "app=x", "--min-count=2").says("no object matches yet")
    make("a", ready(), labels={"app": "x"})
    make("other", unready())
    running.says("1 of the 2 objects").keeps_running(0.5)
    late = make("late", unready(), labels={"app": "x"})
    make("b", ready(), labels={"app": "x"})
    running.says("/b: Ready is True").keeps_running(0.5)
    api.patch(late, {"metadata": {"labels": {"app": "y"}}})
    running.ends(0, "2 ready")


def test_an_empty_selection_is_pending_and_has_an_entry(widgets, wait):
    (entry,) = wait(widgets.name, "--all", "--timeout=0", "-o", "json").ends(1).objects
    assert (entry["kind"], entry["state"], entry["reason"]) == ("Widget", "pending", "no object matches yet")
    wait(widgets.name, "--all", "--min-count=0", "--timeout=0").ends(0)


def test_selections_reach_across_namespaces_and_by_field(api, widgets, make, wait):
    label = unique("x")
    make("a", ready(), labels={"app": label})
    api.create(widgets.object("b", api.namespace(), unready(), labels={"app": label}))
    wait(widgets.name, "-l", f"app={label}", "--timeout=0").ends(0)
    wait(widgets.name, "-l", f"app={label}", "-A", "--timeout=0").ends(1, "1 pending, 1 ready")
    wait(widgets.name, "--field-selector", "metadata.name=a", "--timeout=0").ends(0)
    wait(widgets.name, "-l", "a b c").ends(2, "selector")


def test_sources_add_up_and_flags_override_the_document(widgets, make, wait, tmp_path):
    manifest = make("b", ready())
    make("a", {"phase": "Odd"})
    make("c", ready())
    target = {"resource": widgets.name, "name": "a", "for": ["jsonpath={.status.phase}=Odd"]}
    (tmp_path / "waiter.yaml").write_text(json.dumps({"timeout": "1h", "targets": [target]}))
    config = ("--config", tmp_path / "waiter.yaml", "--timeout=0")
    wait(*config, "-f", "-", f"{widgets.name}/c", "--for=condition=Ready", stdin=json.dumps(manifest)).ends(
        0, "3 ready"
    )
    wait(*config, "--for=condition=Ready").ends(1, "there is no Ready condition")


def test_manifests_skip_hooks_and_carry_their_own_rules(widgets, make, wait, tmp_path):
    make("own", {"phase": "Odd"})
    make("failing", {"phase": "Odd"})
    (tmp_path / "below").mkdir()
    objects = [
        widgets.object("hook", annotations={"helm.sh/hook": "post-install"}),
        widgets.object("skipped", annotations={"waiter/skip": "true"}),
        widgets.object("own", annotations={"waiter/for": "jsonpath={.status.phase}=Odd"}),
        widgets.crd(),
    ]
    (tmp_path / "a.yaml").write_text(yaml.safe_dump_all(objects))
    failing = widgets.object("failing", annotations={"waiter/fail-on": "[\"cel=status.phase == 'Odd'\"]"})
    (tmp_path / "below/b.json").write_text(json.dumps(failing))
    wait("-f", tmp_path, "--timeout=0").ends(0, "2 ready")
    wait("-f", tmp_path, "-R").ends(3, "/failing")


def test_names_work_under_a_role_limited_to_them_and_many_share_one_watch(api, namespace, widgets, make, wait):
    names = [f"w{index}" for index in range(21)]
    made = [make(name, ready() if name != "w0" else None) for name in names]
    account, token = api.account(namespace)
    api.grant(namespace, account, [widgets.rule(*names)])
    running = wait(widgets.name, *names[:20], token=token).says("no status yet").keeps_running(0.5)
    api.set_status(made[0], ready())
    running.ends(0, "20 ready")
    wait(widgets.name, *names, "--timeout=0", token=token).ends(4, "resources: [widgets], verbs: [list, watch]}")
    wait(widgets.name, *names, "absent", "--timeout=0").ends(1, "1 pending, 21 ready")


def test_delete_waits_for_finalizers_and_create_ignores_the_status(api, widgets, make, wait):
    held = make("a", unready(), finalizers=["example.com/hold"])
    wait(f"{widgets.name}/a", "--for=create", "--timeout=0").ends(0)
    running = [wait(widgets.name, which, "--for=delete").says("it still exists") for which in ("a", "--all")]
    api.delete(held)
    for each in running:
        each.says("example.com/hold").keeps_running(0.3)
    api.patch(held, {"metadata": {"finalizers": None}})
    for each in running:
        each.ends(0)


@pytest.mark.parametrize("spelling", ["{plural}.{group}", "{kind}.{group}", "{kind}"])
def test_an_unserved_kind_is_not_deleted_until_its_crd_is_gone(api, namespace, wait, spelling):
    kind = Kind(unique("Hidden").replace("-", "")).install(api)
    api.create(kind.object("a", namespace))
    crd = api.patch(kind.crd(), {"spec": {"versions": [kind.crd()["spec"]["versions"][0] | {"served": False}]}})
    target = spelling.format(plural=kind.plural, kind=kind.kind, group=kind.group) + "/a"
    running = wait(target, "--for=delete").says("its objects may still exist").keeps_running(0.5)
    wait(target, "--for=delete", "--timeout=0", token=api.account(namespace)[1]).ends(4, "customresourcedefinitions")
    api.delete(crd)
    running.ends(0)


def test_a_misspelt_kind_gets_the_nearest_served_one(widgets, wait):
    wait(f"widgts.{widgets.group}/a", "--timeout=0").ends(1, f"did you mean {widgets.name}?")
    wait(f"crd/widgts.{widgets.group}", "--timeout=0").ends(1, f"did you mean {widgets.name}?")
    wait("deploymnet/a", "--timeout=0").ends(1, "did you mean deployments.apps?")
    assert "did you mean" not in wait(f"sprockets.{widgets.group}/a", "--timeout=0").ends(1).err


@pytest.mark.parametrize("which", [("a", "b"), ("--all",)])
def test_an_object_that_was_seen_to_go_is_gone_though_its_name_comes_back(api, widgets, make, wait, which):
    first, second = make("a"), make("b")
    running = wait(widgets.name, *which, "--for=delete").says("it still exists", 2)
    api.delete(first)
    make("a")
    running.says("another has taken its name").keeps_running(0.5)
    api.delete(second)
    running.ends(0)
