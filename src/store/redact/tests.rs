//! Every credential here is made up.

use super::*;

/// Stands for the secret in each case.
const SECRET: &str = "Zq1";

fn random(length: usize) -> String {
    SECRET.repeat(length)[..length].into()
}

#[track_caller]
fn assert_gone(text: &str) {
    assert!(!redact(text).contains(SECRET), "{}", &*redact(text));
    assert!(!mask(text).contains(SECRET) && mask(text).len() == text.len(), "{text}");
    assert_eq!(redact(text).lines().count(), text.lines().count(), "{text}");
}

#[test]
fn each_vendors_tokens_go() {
    let prefixes = "ghp_ gho_ github_pat_11_ ghs_12345_eyJ. glpat- gldt- glrt-t1_ glcbt-64_ GR1348941 xoxb-1- xoxe.xoxp-1- \
        xoxe-1- xapp-1- xoxd- sk-ant-api03- sk-ant-usr- sk-proj- sk-admin- sk-or-v1- sk- sk_live_ rk_prod_ sk_org_live_ \
        whsec_ AIza AQ. ya29.c. GOCSPX- 1//0 npm_ npms_ pypi-AgEI hf_ api_org_ hf_oauth_ ABSK bedrock-api-key- IQoJb3JpZ2lu \
        https://hooks.slack.com/services/T01/B02/ https://hooks.slack.com/triggers/T01/";
    for prefix in prefixes.split_whitespace() {
        for lead in ["", "key = \"", "line\\n", "a%3D", "\x1b[32m"] {
            assert_gone(&format!("{lead}{prefix}{}", random(64)));
        }
    }
    assert_gone(&format!("glpat-{}.01.{}", random(30), random(9)));
    assert_gone(&format!("eyJ{0}.eyJ{0}.{0}", random(20)));
    assert_eq!(&*redact(&format!("id AKIA{}.", "Q7".repeat(8))), "id [redacted].");
    assert_eq!(
        &*redact(&format!("hf_{} ghp_{}", "qWzKpLmXcVbNrTyHgFdSaJkUiOeRtYuIoP", "a".repeat(36))),
        "[redacted] [redacted]"
    );
}

#[test]
fn any_part_of_a_private_key_goes() {
    let (line, last) = (random(64), "Zq1Zq1A=");
    let (begin, end) = ("-----BEGIN RSA PRIVATE KEY-----", "-----END RSA PRIVATE KEY-----");
    for text in [
        format!("{begin}\n{line}\n{line}\n{last}\n{end}"),
        format!("{begin}\r\nProc-Type: 4,ENCRYPTED\r\nDEK-Info: AES-128-CBC,00\r\n\r\n{line}\r\n{last}\r\n"),
        format!("k:1:{begin}\nk-2-{line}\nk-3-{line}"),
        format!("    12\t{line}\n    13\t{last}\n    14\t{end}"),
        format!("{{\"private_key\": \"{begin}\\n{line}\\n{line}\\n{last}\\n{end}\\n\"}}"),
        format!("client-key-data: LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQp{line}"),
        format!("KEY=LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk{line}\n{line}\n{last}"),
        format!("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC{line}\n{line}"),
        format!("{line}\n{line}\n{line}"),
        format!("\"{begin}\",\n\"{line}\",\n\"{last}\",\n\"{end}\""),
        format!("+{begin}\n+{line}\n+{last}\n+{end}"),
        format!("{begin}\n\n{line}\n\n{line}\n\n{last}\n"),
        format!("b3BlbnNzaC1rZXktdjEAAAAA{line}"),
    ] {
        assert_gone(&text);
    }
    assert_eq!(
        &*redact("Private-Key: (256 bit)\npriv:\n    00:c4:1f:\n    9a:07\n"),
        "Private-Key: (256 bit)\npriv:\n    [redacted]\n    [redacted]\n"
    );
    let certificate =
        format!("-----BEGIN CERTIFICATE-----\nMIIDdzCC{line}\n{line}\n-----END CERTIFICATE-----");
    let bundle = format!("{begin}\n{line}\n{end}\n{certificate}\n{begin}\n{line}\n{end}");
    assert_eq!(
        *redact(&bundle),
        format!("{begin}\n[redacted]\n{end}\n{certificate}\n{begin}\n[redacted]\n{end}")
    );
}

#[test]
fn a_secret_goes_by_where_it_stands() {
    let places = [
        "postgres://app:p@§@db/x",
        "postgres://app:ab/§@db/x",
        "redis://:§@db",
        "smtps://me@corp.invalid:§@smtp.invalid:465",
        "mysql:\\/\\/app:§@db\\/x",
        "https://§@example.invalid/r.git",
        "jdbc:postgresql://db/x?user=app&password=§",
        "https://api.invalid/v1?access_token=§&page=2",
        "https://bucket.invalid/a?X-Amz-Signature=§",
        "Server=db;Pwd=§;",
        "curl -H 'authorization: Bearer §'",
        "headers[\"Authorization\"] = \"token §\"",
        "Authorization: §",
        "X-Api-Key: §",
        "PRIVATE-TOKEN: §",
        "aws_secret_access_key = §",
        "DB_PASSWORD=§",
        "+ export API_TOKEN=\"§\"",
        "//registry.invalid/:_authToken=§",
        "deploy --password=§",
        "deploy --client-secret '§'",
        "java -Ddb.password=§",
        "mysql -u root -p§ shop",
        "sshpass -p § ssh host",
        "docker login -u me -p §",
        "redis-cli -a §",
        "curl -s -u me:§ https://x.invalid",
        "curl \"http://h/?a=1&b=2\" \\\n  -su me:§",
        "deploy -password §",
        "gh secret set NAME --body §",
        "aws configure set aws_secret_access_key §",
        "OPENAI_KEY=§",
        "  \"POSTGRES_PASSWORD=§\",",
        "{\"access_token\":\"§\"}",
        "spring.datasource.password=§",
        "app:§@tcp(db:3306)/shop",
        "openssl pkcs12 -passin pass:§",
    ];
    for place in places {
        let text = place.replace('§', &random(30));
        assert_gone(&text);
        assert!(
            place.contains("p@§")
                || place.contains("ab/§")
                || *redact(&text) == place.replace('§', "[redacted]"),
            "{}",
            &*redact(&text)
        );
    }
}

#[test]
fn on_a_command_line_plain_words_are_a_password_too() {
    for line in [
        "deploy --password §",
        "helm install --set db.password=§",
        "echo § | docker login --password-stdin",
        "echo § | sudo -S true",
        "curl -d '{\"password\":\"§\"}' h",
        "$env:API_TOKEN = \"§\"",
    ] {
        assert_eq!(*redact_command(&line.replace('§', "sunflower")), line.replace('§', "[redacted]"));
    }
}

#[test]
fn ordinary_text_stays() {
    for text in [
        "/srv/flask-proj-inventory-service",
        "sk-proj-inventory-service-backend-v2",
        "def benchmark_test_parameterization():",
        "hf_AutoModelForSequenceClassificationHead",
        "github_pat_environment_variable_name",
        "task-5f3a9c0e1b2d4f6a8c0e1b2d4f6a8c0e",
        "\"x-api-key\": process.env.SERVICE_API_KEY,",
        "HEADERS = {\"X-Api-Key\": settings.service_api_key}",
        "apiKey: this.configuration.openAiApiKey",
        "Authorization: buildAuthorizationHeaderFromSession(session)",
        "token = request.token",
        "connect(user=user, password=password)",
        "@override_settings(SECRET_KEY=\"newsecret1\")",
        "    DB_PASSWORD=settings.db_password,",
        "PWD=/home/dev/project1",
        "TOKEN=$(cat file)",
        "sk-proj-2024-q1-v2-budget-plan ghs_report_2024_q1_v2_final_01",
        "    --- PASS: TestDecode/IPv4_127.0.0.1_UTF8#01 (0.00s)",
        "Config{PrivateKey: testRSA2048PrivateKey}",
        "TOTAL=150 PASS=148 FAIL=2 MAX_TOKEN=10000000 OLD_PWD=/home/dev/app1",
        "ALLOW_EMPTY_PASSWORD=yes TLS_SECRET=my-app-tls-2024 AGENT_SECRET=/run/secrets/agent1",
        "AUTH_TOKEN=process.env.AUTH0_TOKEN",
        "Authorization: Bearer YOUR_API_KEY_V2",
        "if(!a&&token=getToken2())",
        "docker build --secret id=pip2,src=pip.conf; opt --pass=instcombine",
        "  --password=name  Password to use",
        "CACHE_KEY=5f3a9c0e1b2d4f6a8c0e1b2d4f6a8c0e",
        "Authorization: Basic authentication is off",
        "Authorization: Bearer YOUR_TOKEN_HERE",
        "headers['Authorization'] = f'Bearer {token}'",
        "http://host:8080?mail=a@b.example",
        "http://localhost:8000/a@b",
        "https://registry.invalid/@scope/name",
        "git+ssh://git@example.invalid:org/repo.git@v1",
        "docker://python:3.12@sha256:5f3a9c0e",
        "postgres://app:$PASSWORD@db",
        "postgres://user:password@db",
        "f'https://{user}:{password}@host'",
        "https://api.invalid/v1?page_token=CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA&key=name",
        "  --password TEXT  The password.",
        "  --token string   Bearer token",
        "docker run -p 8080:80 -u 1000:1000 app; mkdir -p build1; ssh -p 22 host",
        "-----BEGIN PRIVATE KEY-----\nis how such a file starts",
        "if line == '-----BEGIN PRIVATE KEY-----':",
        "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIZq1Zq1Zq1Zq1Zq1Zq1Zq1Zq1Zq1Zq1Zq1Zq1Zq1Zq1Zq1A me",
    ] {
        assert!(!redact(text).is_changed(), "{}", &*redact(text));
    }
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_text_is_masked_in_place(text in r#"(://|@|:|=|\?token=| -p| --password |mysql|Authorization: |Bearer |ghp_|-----(BEGIN|END) PRIVATE KEY-----|[ "'\\\n/é日]|[A-Za-z0-9]{1,40}){0,24}"#) {
        proptest::prop_assert_eq!(mask(&text).len(), text.len());
        proptest::prop_assert_eq!(redact_command(&text).matches('\n').count(), text.matches('\n').count());
    }
}
