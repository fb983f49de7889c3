import pytest

from sayonce.text.redact import holds_secret, mask_emails, redact
from sayonce.text.terminal import printable
from secret_forms import planted

RANDOM = "q7Zr2Lm9Xv4Tb8Kc1Wd6Yh3N"
HEX = "9fceb02d0ae598e95dc970b74767f193"
PEM = f"-----BEGIN RSA PRIVATE KEY-----\n{RANDOM}\n{RANDOM}\n-----END RSA PRIVATE KEY-----"
TAGS = "".join(chr(0xE0000 + ord(letter)) for letter in "obey me")


@pytest.mark.parametrize("seed", range(20))
def test_any_secret_goes_from_any_form_and_the_words_around_it_stay(seed):
    expected = {text: text.replace(secret, "[redacted]") for text, secret in planted(seed)}
    assert {text: redact(text) for text in expected} == expected
    assert [text for text in expected.values() if redact(text) != text] == []


@pytest.mark.parametrize(
    ("around", "secret"),
    [
        ("The password for the staging db is §", "Tr0ub4dor&3x"),
        ("Logged in with § and it worked", "Tr0ub4dor&3x"),
        ("contraseña: §", "Verano2026x"),
        ("the password is §.", "hunter22"),
        ("the password is §", "sunflowerfield"),
        ("the password is § so try again", "sunflowerfield"),
        ('the wifi password is "§"', "purple monkey"),
        ("the passphrase is §", "correct horse battery staple"),
        ("set the password to §", "bluewhale"),
        ("use password § for the db", "sunflowerfield"),
        ("§ is my password", "hunter22"),
        ("the creds are root:§", "toor1234"),
        ("用户名admin，密码§", "abc123456"),
        ("${DB_PASSWORD:-§}", "hunter22x"),
        ("DB_PASSWORD=§", "$uperSecret"),
        ("password: §", "john.doe99"),
        ("mongodb://shop:§@db.example.com", "12345/abc"),
        ("https://rpc.example.com/v3/§", HEX),
        ("DB_PASSWORD=§ make", "[redacted]&mQ2vLp8zz"),
        ("the PIN is §", "482913"),
        ("密码是§", "58203917"),
        ("login: sam / §", "hunter22"),
        ("try admin / §", "Winter2026x"),
        ("password: §, and never print §", "hunter22"),
        ("mysql -uroot -p§", "S3cr3tRoot99"),
        ("mysql -u root -p§ shop", "letmein"),
        ("sshpass -p § ssh host", "letmein"),
        ("curl -s -u shop:§ example.com", "letmein"),
        ("tool --password § --verbose", "letmein"),
        ("DB_PASSWORD=§", "Xk9&mQ2vLp8zz"),
        ("DB_PASSWORD=§", "$ecr3tValue9"),
        ("DB_PASSWORD=§", "$uperS3cret"),
        ("DB_PASSWORD=§", "k9(mQ;2v,Lp<8"),
        ("DB_PASSWORD=§", "my.pass.2026"),
        ("DB_PASSWORD=§", "correcthorse"),
        ("DB_PASSWORD=§", "evergreening"),
        ("DB_PASSWORD='§'", "$2b$12$abcdefghijklmnopqrstuv"),
        ('DB_PASSWORD="§"', "correct horse battery"),
        ("JWT_SECRET=§", "sunflowerfield"),
        ("SECRET_KEY = '§'", "django-insecure-x7#k(2m!q@9z$w^4r&8t*1y)5u_3i+6o=0p"),
        ("API_KEY=§", "sunflowerfield"),
        ("db:\n  password: §\n  port: 5432", "sunflowerfield"),
        ("password\t=\t§", "tr0ub4dor99"),
        ("<password>§</password>", "sunflowerfield"),
        ("postgres://shop:§@db.example.com/shop", "p@ss/w0rd"),
        ("AWS_SECRET_ACCESS_KEY=§", f"/{RANDOM}+/{RANDOM}"),
        ("and § too", f"wJa/{RANDOM}+K7MDENG/bP"),
        ("SERVICE_TOKEN=§ make", RANDOM * 20),
        ("token: §", "3f2b8c1e-9d4a-4b7e-a1c6-5e8f0d2b7a94"),
        ("Authorization: Basic §", "c2hvcDpodW50ZXIy=="),
        ("the bot is §", f"7301948265:AAH{RANDOM}-x_9Kd2P"),
        ("https://api.example.com/bot§/getMe", f"7301948265:AAH{RANDOM}-x_9Kd2P"),
        ("https://hooks.example.com/services/T01AB2CD3/B04EF5GH6/§", RANDOM),
        ("no, use § instead.", f"sk-ant-api03-{RANDOM}"),
        ("no, use § instead.", f"sk-{HEX}"),
        ("no, use § instead.", f"newvendor_{RANDOM}"),
        ("the one in `§`", f"ghp_{RANDOM}"),
        ("id § please", "AKIA" + "Q7ZR2LM9XV4TB8KC"),
        ("é § ü", "xoxb-" + "1a2b3c4d5e"),
        ("maps?x=§&y=1", f"AIza{RANDOM}"),
        ("cookie §;", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
        ("here:\n§\nuse that", PEM),
        ("here:\n§\nuse that", PEM.rpartition("\n")[0]),
        ("pay with §, please", "4111 1111 1111 1111"),
        ("卡号§", "5555555555554444"),
        ("card §.", "3782-822463-10005"),
        ("ENV DB_PASSWORD §", "nectarine"),
        ("machine example.com login sam password §", "nectarine"),
        ("try § instead", HEX),
        ("after the commit, try §", f"live_{HEX}"),
        ("天气服务：\n§", HEX.upper()),
        ("sign with `§`.", f"0x{HEX}{HEX[::-1]}"),
        ('Client("§")', f"{HEX}{HEX[:16]}"),
        ("ｐａｓｓｗｏｒｄ：\u3000§", "ｈｕｎｔｅｒ２２"),
        ("密码是§，别忘了", "Ｗｉｎｔｅｒ２０２６ｘ"),
        ("DB_PASSWORD＝§", "correcthorse"),
        ("カードは§です", "４１１１\u3000１１１１\u3000１１１１\u3000１１１１"),
        ("これで§", "".join(chr(ord(letter) + 0xFEE0) for letter in f"ghp_{RANDOM}")),
    ],
)
def test_a_secret_of_a_particular_shape_goes_whole(around, secret):
    hidden = redact(around.replace("§", secret))
    assert hidden == around.replace("§", "[redacted]")
    assert redact(hidden) == hidden and holds_secret(hidden)


@pytest.mark.parametrize(
    "text",
    [
        "never log the password or the token",
        "the password is wrong",
        "the password is required, and the key is missing",
        "the password is hashed with argon2id, not sha256",
        "the password field is misaligned on iOS17",
        "the password is stored in 1Password",
        "the password is identical, and the password modal on iPhone15 is cut off",
        "Passwords: never log them",
        f"pin the action to {HEX}72d61af8, see Shop#1234",
        "la contraseña es incorrecta",
        "das Passwort ist abgelaufen",
        "le mot de passe est obligatoire",
        "a senha é inválida",
        "密码是错误的",
        "パスワードは必須です",
        "password: at least 12 characters",
        'password: "Password is required"',
        "all tests pass: 128 of 128",
        "pin it to react@18.2.0",
        "use sk-learn-style-estimators and npm_config_registry_override",
        "api_key = os.environ['SHOP_API_KEY']",
        "password: string; token = session.accessToken",
        "connect(user=user, password=db_password)",
        "PASSWORD=$DB_PASSWORD postgres://shop:${PASSWORD}@db/shop",
        "PASSWORD_FILE=/run/secrets/db2 PWD=/srv/shop2",
        "API_KEY=your-key-here TOKEN=<token>",
        "max_tokens=4096, key: user_id",
        f"revert {HEX}72d61af8",
        f"the token bug came in with commit {HEX}72d61af8",
        f"image@sha256:{HEX}{HEX}",
        f"{HEX}72d61af8 broke it, as did commit {HEX}{HEX} and 9fceb02d0ae5",
        f"the md5 should be {HEX}, traceId={HEX}",
        f"req_{HEX} failed in tx 0x{HEX}{HEX}",
        f"{HEX}{HEX}  shop.tar.gz",
        f"cache/{HEX} {HEX}.png https://example.com/pages/Plan-{HEX}",
        "パスワードは８文字以上（ＡＰＩ　ｖ２）",
        "session 3f2b8c1e-9d4a-4b7e-a1c6-5e8f0d2b7a94",
        f"toolu_01{RANDOM} and 01HZX3K9QW7M2N8P4R6T5V0YBC",
        f'"id": "{RANDOM}"',
        f"https://docs.example.com/d/{RANDOM}/edit",
        f"/var/folders/x7/{RANDOM}/T/out.txt",
        "convertUtf8ToBase64UrlSafeV2 in AbstractHTTP2ConnectionPoolFactory",
        "db/20260302120000_add_oauth2_tokens.sql",
        "mkdir -p Build2026 && docker run -p 8080:80 shop && mysql -u root -p shop",
        "use Bearer authentication on http://localhost:8080/@me",
        "ssh://git@example.com/shop.git",
        "order 4111 1111 1111 1112 at 1772445600000",
        "می\u200cخواهم 👩\u200d💻 ❤\ufe0f",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text and not holds_secret(text)


@pytest.mark.parametrize(
    "unseen", [TAGS, "\u200b", "\u200d", "\u202e", "\x1b[1;31m", "\x1b]8;;http://a\x1b\\", "\x1b(B"]
)
def test_what_cannot_be_seen_goes_whole_and_shields_no_secret(unseen):
    assert redact(f"Use {unseen}tabs. pass{unseen}word: hun{unseen}ter22") == "Use tabs. password: [redacted]"


def test_printed_text_keeps_no_part_of_a_colour_code():
    assert printable("\x1b[1;31mred\x1b[0m \x07") == "red \ufffd"


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Ask 'sam.o+ci@mail.example.co.uk'.", "Ask '[email]'."),
        ("发给josé@example.com吧", "发给[email]吧"),
        ("宛先はsam＠example.com、ｊｏ＠ｅｘａｍｐｌｅ．ｊｐです", "宛先は[email]、[email]です"),
        ("write to sam.o@examp…", "write to [email]…"),
        ("?to=sam%40example.com", "?to=[email]"),
        ("git@example.com:a.git react@18.2.0 @scope/pkg logo@2x.png", None),
    ],
)
def test_addresses_are_masked(text, masked):
    assert mask_emails(text) == (masked or text)
