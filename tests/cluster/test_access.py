"""Credentials, certificates and proxies."""

import base64
import json
import sys
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest

from tests.support.api import eventually
from tests.support.certificates import Authority
from tests.support.control_plane import free_ports
from tests.support.kinds import ready
from tests.support.node import serve
from tests.support.process import WAITER, Process
from tests.support.proxy import tunnel
from tests.support.tools import tool

TARGET = ("wait", "ns/default", "--timeout=0")


def plugin(script):
    return {
        "exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": sys.executable, "args": ["-c", script]}
    }


def test_a_token_is_rotated_in_mid_wait(api, namespace, widgets, make, waiter, tmp_path):
    account, token = api.account(namespace)
    api.grant(namespace, account, [widgets.rule()])
    (tmp_path / "token").write_text("expired\n")
    kubeconfig = api.kubeconfig(namespace, user={"tokenFile": str(tmp_path / "token")})
    make("a", ready())
    running = waiter("wait", f"{widgets.name}/a", "-v", kubeconfig=kubeconfig).says("401")
    (tmp_path / "token").write_text(token + "\n")
    assert token not in running.ends(0).err


def test_wrong_credentials_and_a_wrong_ca_are_exit_4(api, waiter, tmp_path):
    waiter(*TARGET, kubeconfig=api.kubeconfig(token="wrong")).ends(4, "401")
    wrong = {"certificate-authority": str(Authority(tmp_path, "other").path)}
    waiter(*TARGET, kubeconfig=api.kubeconfig(**wrong)).ends(4, "is not trusted")
    waiter(*TARGET, kubeconfig=api.kubeconfig(**{"tls-server-name": "other.test"})).ends(4, "is not trusted")
    waiter(
        *TARGET, kubeconfig=api.kubeconfig(**{"certificate-authority": None, "insecure-skip-tls-verify": True})
    ).ends(0)


def test_a_credential_plugin_may_give_a_token_or_a_certificate_or_fail(api, waiter):
    pair = {
        "clientCertificateData": (api.folder / "client.crt").read_text(),
        "clientKeyData": (api.folder / "client.key").read_text(),
    }
    for status in ({"token": api.token}, pair):
        waiter(*TARGET, kubeconfig=api.kubeconfig(user=plugin(f"print({json.dumps({'status': status})!r})"))).ends(0)
    waiter(*TARGET, kubeconfig=api.kubeconfig(user=plugin("raise SystemExit('log in first')"))).ends(4, "log in first")


def test_a_credential_plugin_that_hangs_is_named_and_ended(api, waiter, tmp_path):
    script = f"import os, time; open({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid())); time.sleep(600)"
    running = waiter("wait", "ns/default", "--timeout=6s", kubeconfig=api.kubeconfig(user=plugin(script))).says(
        "waiting up to"
    )
    running.ends(1, "no answer yet from the credential plugin", within=6 + 1)
    stat = Path(f"/proc/{(tmp_path / 'pid').read_text()}/stat")
    eventually(lambda: not stat.exists() or " Z " in stat.read_text())


def test_the_first_kubeconfig_names_the_context_as_in_kubectl(api, waiter):
    other = Path(api.kubeconfig(server=f"https://127.0.0.1:{free_ports(1)[0]}"))
    other.write_text(other.read_text().replace('"test"', '"other"'))
    both = f"{api.kubeconfig()}:{other}"
    waiter(*TARGET, kubeconfig=both).ends(0)
    waiter(*TARGET, "--context=other", kubeconfig=both).ends(1, "refused")
    waiter(*TARGET, "--context=absent", kubeconfig=both).ends(2, "absent")


@pytest.mark.parametrize(
    "damage", [('"server"', '"sever"'), ('"users"', '"users": [, "x"'), ("hunter2", "hunt\\ner2hunter2")]
)
def test_a_broken_kubeconfig_is_exit_2_and_its_token_is_not_shown(api, waiter, damage):
    path = Path(api.kubeconfig(token="hunter2"))
    path.write_text(path.read_text().replace(*damage))
    assert "hunter2" not in waiter(*TARGET, kubeconfig=str(path)).ends(2).err


def test_proxy_variables_apply_to_a_remote_server_and_not_to_loopback(api, waiter):
    tunnels = []

    class Tunnel(BaseHTTPRequestHandler):
        def do_CONNECT(self):
            tunnels.append((self.path, self.headers["Proxy-Authorization"]))
            self.send_response(200)
            self.end_headers()
            tunnel(self.connection, api.port)

    server = serve(Tunnel)
    environment = {"HTTPS_PROXY": f"http://me:secret@127.0.0.1:{server.server_port}", "NO_PROXY": "", "no_proxy": ""}
    waiter(*TARGET, kubeconfig=api.kubeconfig(), environment=environment).ends(0)
    assert tunnels == []
    waiter(*TARGET, kubeconfig=api.kubeconfig(server="https://cluster.test"), environment=environment).ends(0)
    assert tunnels[0] == ("cluster.test:443", f"Basic {base64.b64encode(b'me:secret').decode()}")
    bypassed = {"NO_PROXY": "cluster.test", "no_proxy": "cluster.test"}
    named = api.kubeconfig(server="https://cluster.test", **{"proxy-url": environment["HTTPS_PROXY"]})
    waiter(*TARGET, kubeconfig=named, environment=bypassed).ends(0)  # as in kubectl, proxy-url wins
    server.shutdown()


def test_impersonation_is_sent(api, namespace, widgets, make, waiter):
    make("a", ready())
    api.grant(namespace, "unused", [widgets.rule()])
    (binding,) = api.list("rbac.authorization.k8s.io/v1", "RoleBinding", namespace)
    api.patch(binding, {"subjects": [{"kind": "Group", "name": "readers"}]})
    for groups, code in ((["others"], 4), (["others", "readers"], 0)):
        kubeconfig = api.kubeconfig(namespace, user={"token": api.token, "as": "someone", "as-groups": groups})
        waiter("wait", f"{widgets.name}/a", "--timeout=0", kubeconfig=kubeconfig).ends(code)


def test_an_oidc_token_is_used_and_never_refreshed(api, waiter):
    asked = []
    server = serve(type("Issuer", (BaseHTTPRequestHandler,), {"do_GET": lambda self: asked.append(self.path)}))
    expired = f"e30.{base64.urlsafe_b64encode(json.dumps({'exp': 1}).encode()).decode().rstrip('=')}.x"
    issuer = {"idp-issuer-url": f"http://127.0.0.1:{server.server_port}", "refresh-token": "r", "client-id": "c"}
    for token, code, said in ((api.token, 0, "ready"), (expired, 4, "run kubectl once"), ("", 4, "run kubectl once")):
        user = {"auth-provider": {"name": "oidc", "config": issuer | {"id-token": token}}}
        waiter(*TARGET, kubeconfig=api.kubeconfig(user=user)).ends(code, said)
    server.shutdown()
    assert asked == []


def test_an_empty_kubeconfig_is_passed_over_and_a_deep_one_is_refused(api, waiter, tmp_path):
    (tmp_path / "empty").touch()
    waiter(*TARGET, kubeconfig=f"{tmp_path / 'empty'}:{api.kubeconfig()}").ends(0)
    (tmp_path / "deep").write_text("a: " + "[" * 5000)
    waiter(*TARGET, kubeconfig=str(tmp_path / "deep")).ends(2, "limit of 200 levels")


def test_a_plugin_is_told_of_the_cluster_as_kubectl_tells_it(api, waiter, tmp_path):
    def told(program, *arguments):
        script = f"import os; open({str(tmp_path / 'info')!r}, 'w').write(os.environ['KUBERNETES_EXEC_INFO']); "
        answer = {
            "apiVersion": "client.authentication.k8s.io/v1",
            "kind": "ExecCredential",
            "status": {"token": api.token},
        }
        user = plugin(f"{script}print({json.dumps(answer)!r})")
        user["exec"] |= {"provideClusterInfo": True, "interactiveMode": "Never"}
        Process([*program, *arguments], {"KUBECONFIG": api.kubeconfig(user=user)}).ends(0)
        return json.loads((tmp_path / "info").read_text())["spec"]["cluster"]

    assert told(WAITER, *TARGET) == told([tool("kubectl")], "get", "--raw=/version")


@pytest.mark.parametrize("right", ["token", "other"])
@pytest.mark.parametrize("other", ["tokenFile", "exec"])
def test_of_two_credentials_the_one_that_kubectl_takes_is_used(api, tmp_path, other, right):
    tokens = {"token": "wrong", "other": "wrong"} | {right: api.token}
    (tmp_path / "token").write_text(tokens["other"])
    answer = {"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential"}
    asked = plugin(f"print({json.dumps(answer | {'status': {'token': tokens['other']}})!r})")["exec"]
    others = {"tokenFile": str(tmp_path / "token"), "exec": asked | {"interactiveMode": "Never"}}
    environment = {"KUBECONFIG": api.kubeconfig(user={"token": tokens["token"], other: others[other]})}
    kubectl = Process([tool("kubectl"), "get", "--raw=/api/v1/namespaces/default"], environment).popen.wait()
    Process([*WAITER, *TARGET], environment).ends(4 if kubectl else 0)


@pytest.mark.parametrize("flag", [["--timeout=-1s"], ["--timeout", "-1s"]])
def test_a_negative_timeout_is_a_week_as_in_kubectl(wait, flag):
    wait("ns/default", *flag).ends(0, "waiting up to 168h")


def test_a_socks_proxy_is_refused_by_name(api, waiter):
    kubeconfig = api.kubeconfig(**{"proxy-url": f"socks5://127.0.0.1:{free_ports(1)[0]}"})
    waiter(*TARGET, kubeconfig=kubeconfig).ends(2, "socks5:// proxy is not supported")
