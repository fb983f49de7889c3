"""Made-up secrets in the forms that real ones take. `§` stands for the secret."""

import random
import string

ALNUM = string.ascii_letters + string.digits

# Any password may stand in these.
PASSWORD_FORMS = r"""
The password for the staging db is §
the password is §.
my pw is §, don't tell
I changed the admin password to § yesterday
use § as the password
log in as admin / §
sign in with sam@example.com / § and look around
credentials: deploy:§
user: sam, pass: §
username sam password §
**Password:** §
contraseña: §
La contraseña de la base de datos es §
la clave del servidor es §
A senha do banco é §
Le mot de passe de la base est §
mot de passe : « § »
mdp: §
Das Passwort für den Server lautet §
Das Datenbankkennwort ist §.
数据库密码是§，不要提交
密码：§
パスワードは§です
パスワードは「§」です
mysql -uroot -p§ shop
mysqldump -h db -u root -p'§' shop
run mysql `-uroot` `-p§` first
run `sshpass` `-p` § first
run it with `--password` § first
sshpass -p '§' ssh deploy@host
redis-cli -h cache -a § ping
docker login -u sam -p § registry.example.com
sqlcmd -S db -U sa -P "§"
mongosh -u sam -p § shop
ldapsearch -x -D cn=admin -w §
unzip -P § backup.zip
7z x -p§ backup.7z
curl -s -u shop:§ example.com
lftp -u sam,§ files.example.com
keytool -list -storepass §
openssl rsa -passin pass:§ -in a.pem
htpasswd -bc .htpasswd sam §
echo '§' | sudo -S reboot
echo § | docker login --password-stdin
net use Z: \\files\share /user:sam §
ConvertTo-SecureString "§" -AsPlainText
tool --db-password=§ --verbose
tool --pass § --verbose
DB_PASSWORD=§
PGPASSWORD=§ psql shop
export SMTP_PASS='§'
ADMIN_PASSWORD_PROD=§
ENV DB_PASSWORD §
spring.datasource.password=§
password = "§"
password: str = "§"
$config['password'] = '§';
define('DB_PASSWORD', '§');
user.setPassword("§")
page.fill('#password', '§')
{"user": "sam", "password": "§"}
"{\"password\":\"§\"}"
{"name": "DB_PASSWORD", "value": "§"}
<password>§</password>
<add key="DbPassword" value="§" />
CREATE USER sam WITH PASSWORD '§';
ALTER USER 'sam'@'%' IDENTIFIED BY '§';
Server=db;User Id=sa;Password=§;Encrypt=true
machine example.com login sam password §
postgres://shop:§@db.example.com/shop
redis://:§@cache:6379/0
sam:§@tcp(db:3306)/shop
requests.get(url, auth=("sam", "§"))
https://example.com/login?user=sam&password=§&next=home
""".strip().split("\n")
PASSWORD_FORMS += ["password:\xa0§", "The password is:\n\n§\n\nThanks", "- name: DB_PASSWORD\n  value: §"]

# Any key may stand in these, even one that only its name tells from a hash.
KEY_FORMS = r"""
my api key is §
here is the token for staging: §
SERVICE_TOKEN=§ make
API_KEY_MAPS=§
{"apiKey": "§"}
client_secret: §
tool --api-key § run
aws configure set aws_secret_access_key §
Authorization: Bearer §
curl -H 'Authorization: Bot §' example.com
X-Api-Key: §
Cookie: theme=dark; sid=§; lang=en
https://files.example.com/a.zip?X-Amz-Expires=60&X-Amz-Signature=§
https://files.example.com/a.zip?sv=2024&sig=§&se=2026
https://example.com/v1/maps?key=§&zoom=3
https://§@example.com/a.git
https://hooks.example.com/services/§
https://chat.example.com/api/webhooks/§
//registry.example.com/:_authToken=§
AccountName=shop;AccountKey=§;Suffix=example.com
la clé API est §
der Schlüssel lautet §
a chave da API é §
密钥是§
APIキーは§です
""".strip().split("\n")
KEY_FORMS += ["## Clave de la API\n§", "### 密钥\n\n```\n§\n```", "Ключ:\n§"]

# These need a key that looks random.
RANDOM_FORMS = ["§", "try § instead", "## Üretim\n§", "(`§`)", 'client = Client("§")', "试试§吧"]


def password(chance):
    word = chance.choice(["Winter", "Verano", "Tulpe", "Harbour", "Quokka"])
    made = "".join(chance.choices(ALNUM, k=3))
    return chance.choice([f"{word}{chance.randrange(1000, 9999)}!", f"Xk9{made}#vLp8zQ", f"{word[:3]}7x{made}Zq42"])


def random_key(chance):
    return "".join(chance.choices(ALNUM, k=chance.choice([32, 40, 48])))


def key(chance):
    return chance.choice([random_key(chance), chance.randbytes(16).hex(), chance.randbytes(32).hex()])


def planted(seed):
    """Each form with a secret in it, and that secret."""
    chance = random.Random(seed)
    makers = ((PASSWORD_FORMS, password), (KEY_FORMS, key), (RANDOM_FORMS, random_key))
    return [(form.replace("§", secret := make(chance)), secret) for forms, make in makers for form in forms]
