-- A small, fictional facility, as the first release stored it. It was made through the API and the pages,
-- and dumped with pg_dump --data-only --column-inserts. Three things that depend on timing were set by SQL:
-- the age of the cancelled reservation, the turn in relay_writer, and the upload's progress.
-- Its keys and passwords are good for nothing else.

-- What the triggers wrote is among the rows.
SET LOCAL session_replication_role = replica;
TRUNCATE facility, heartbeat, sign_in_settings, push_key, books;

INSERT INTO lab (id, name) VALUES
	('dcsg5vpksduepqlt5js0', 'Catalysis');
INSERT INTO person (id, email, name, role, lab_id, runs, active, password_hash, single_sign_on, epoch, inbox_seen) VALUES
	('dcsg5vhksduepqlt5jqg', 'sam@example.org', 'Sam', 'staff', NULL, '{}', true, NULL, false, 0, 9),
	('dcsg5vhksduepqlt5jmg', 'alex@example.org', 'Alex', 'admin', NULL, '{}', true, '$argon2id$v=19$m=19456,t=2,p=1$ppJrIOrH5FmW/mIuu9g9cg$gzNu0yiQNHHIHjbke4IyRAkoYFdin+ocaVtkLlFyrd8', false, 1, 0),
	('dcsg5vhksduepqlt5jng', 'ada@example.org', 'Ada Åström', 'researcher', 'dcsg5vpksduepqlt5js0', '{}', true, NULL, false, 0, 3),
	('dcsg5vhksduepqlt5jog', 'ben@example.org', 'Ben', 'researcher', NULL, '{sem}', true, NULL, false, 0, 5),
	('dcsg5vhksduepqlt5jpg', 'cho@example.org', 'Cho Park', 'researcher', NULL, '{}', true, NULL, true, 0, 7);
INSERT INTO api_key (id, person_id, name, hash, created_at) VALUES
	('dcsg5vhksduepqlt5jn0', 'dcsg5vhksduepqlt5jmg', 'tests', '\x5f8a7510927bb547e1d264323013a0f82d80eab150eb7fdb8b7a63c7149153a9', '2027-01-02 14:00:30.5309+00'),
	('dcsg5vhksduepqlt5jo0', 'dcsg5vhksduepqlt5jng', 'tests', '\x3468b579d03dbf5ce2c583e6c0aff79715307b9f8fc8cfa57b5f36a088f8f28e', '2027-01-02 14:00:30.591077+00'),
	('dcsg5vhksduepqlt5jp0', 'dcsg5vhksduepqlt5jog', 'tests', '\x30b76c9d82fc20da97a4ed70fd012ff3bdcb4a844a32ccb5e855dd1d01938068', '2027-01-02 14:00:30.592076+00'),
	('dcsg5vhksduepqlt5jq0', 'dcsg5vhksduepqlt5jpg', 'tests', '\x38904e0294499076c37c2ba5d2dd44903f4ac43b5ba0282ab15ac80973486a23', '2027-01-02 14:00:30.596117+00'),
	('dcsg5vhksduepqlt5jr0', 'dcsg5vhksduepqlt5jqg', 'tests', '\x922a666d8e623543cd962df36eaea50b72a66a66ef250ae9d7525f7a95737e81', '2027-01-02 14:00:30.596788+00');
INSERT INTO audit (id, type, at, recorded_at, instrument, person_id, actor_id, lease_id, details, tell_person, tell_staff) OVERRIDING SYSTEM VALUE VALUES
	(1, 'person.added', '2027-01-02 14:00:30.509249+00', '2027-01-02 14:00:30.509249+00', NULL, 'dcsg5vhksduepqlt5jmg', NULL, NULL, '{"name": "admin"}', false, false),
	(2, 'key.created', '2027-01-02 14:00:30.533074+00', '2027-01-02 14:00:30.533074+00', NULL, 'dcsg5vhksduepqlt5jmg', NULL, NULL, '{"name": "(erased)"}', false, false),
	(3, 'sign_in.changed', '2027-01-02 14:00:30.569972+00', '2027-01-02 14:00:30.569972+00', NULL, NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"changes": [{"to": "on", "from": "off", "field": "OpenID Connect"}, {"to": "Example University", "from": "your institution", "field": "provider’s name"}, {"to": "http://127.0.0.1:41093/oidc", "from": "", "field": "issuer"}, {"to": "Rl5OMrS0QV23uzM8L18V6ZBdysqxdg8b", "from": "", "field": "client ID"}, {"to": "set", "from": "none", "field": "client secret"}, {"to": "on", "from": "off", "field": "trust in addresses"}, {"to": "imaging-staff", "from": "", "field": "OpenID staff groups"}, {"to": "imaging-admins", "from": "", "field": "OpenID admin groups"}]}', false, false),
	(4, 'person.added', '2027-01-02 14:00:30.58558+00', '2027-01-02 14:00:30.58558+00', NULL, 'dcsg5vhksduepqlt5jng', NULL, NULL, '{"name": "researcher"}', false, false),
	(5, 'key.created', '2027-01-02 14:00:30.591349+00', '2027-01-02 14:00:30.59135+00', NULL, 'dcsg5vhksduepqlt5jng', NULL, NULL, '{"name": "(erased)"}', false, false),
	(6, 'person.added', '2027-01-02 14:00:30.591812+00', '2027-01-02 14:00:30.591812+00', NULL, 'dcsg5vhksduepqlt5jog', NULL, NULL, '{"name": "researcher"}', false, false),
	(7, 'key.created', '2027-01-02 14:00:30.59219+00', '2027-01-02 14:00:30.59219+00', NULL, 'dcsg5vhksduepqlt5jog', NULL, NULL, '{"name": "(erased)"}', false, false),
	(8, 'person.added', '2027-01-02 14:00:30.592963+00', '2027-01-02 14:00:30.592964+00', NULL, 'dcsg5vhksduepqlt5jpg', NULL, NULL, '{"name": "researcher"}', false, false),
	(9, 'key.created', '2027-01-02 14:00:30.596296+00', '2027-01-02 14:00:30.596297+00', NULL, 'dcsg5vhksduepqlt5jpg', NULL, NULL, '{"name": "(erased)"}', false, false),
	(10, 'person.added', '2027-01-02 14:00:30.59659+00', '2027-01-02 14:00:30.59659+00', NULL, 'dcsg5vhksduepqlt5jqg', NULL, NULL, '{"name": "staff"}', false, false),
	(11, 'key.created', '2027-01-02 14:00:30.59689+00', '2027-01-02 14:00:30.59689+00', NULL, 'dcsg5vhksduepqlt5jqg', NULL, NULL, '{"name": "(erased)"}', false, false),
	(12, 'person.link_issued', '2027-01-02 14:00:30.597478+00', '2027-01-02 14:00:30.597478+00', NULL, 'dcsg5vhksduepqlt5jmg', NULL, NULL, '{}', false, false),
	(13, 'person.password_set', '2027-01-02 14:00:30.718637+00', '2027-01-02 14:00:30.718637+00', NULL, 'dcsg5vhksduepqlt5jmg', 'dcsg5vhksduepqlt5jmg', NULL, '{}', false, false),
	(14, 'facility.changed', '2027-01-02 14:00:30.738596+00', '2027-01-02 14:00:30.738596+00', NULL, NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"changes": [{"to": "Sample Imaging Centre", "from": "Leasebook", "field": "name"}, {"to": "Europe/Zurich", "from": "UTC", "field": "zone"}, {"to": "true", "from": "false", "field": "12-hour clock"}, {"to": "CHF", "from": "", "field": "currency"}]}', false, false),
	(15, 'sign_in.changed', '2027-01-02 14:00:30.741165+00', '2027-01-02 14:00:30.741165+00', NULL, NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"changes": [{"to": "approval", "from": "invite_only", "field": "newcomers"}, {"to": "48", "from": "168", "field": "hours"}, {"to": "ldap://ldap.example.invalid", "from": "", "field": "server"}, {"to": "off", "from": "on", "field": "encryption"}, {"to": "cn=leasebook,dc=example,dc=org", "from": "", "field": "service account"}, {"to": "set", "from": "none", "field": "service account’s password"}, {"to": "dc=example,dc=org", "from": "", "field": "base"}, {"to": "(member={dn})", "from": "", "field": "group filter"}, {"to": "cn=staff,dc=example,dc=org", "from": "", "field": "LDAP staff groups"}, {"to": "cn=admins,dc=example,dc=org", "from": "", "field": "LDAP admin groups"}]}', false, false),
	(16, 'identity.joined', '2027-01-02 14:00:30.758334+00', '2027-01-02 14:00:30.758334+00', NULL, 'dcsg5vhksduepqlt5jpg', NULL, NULL, '{"name": "http://127.0.0.1:41093/oidc"}', false, false),
	(17, 'newcomer.waiting', '2027-01-02 14:00:30.783945+00', '2027-01-02 14:00:30.783945+00', NULL, 'dcsg5vhksduepqlt5jmg', NULL, NULL, '{"name": "(erased)"}', true, false),
	(18, 'instrument.added', '2027-01-02 14:00:31.026705+00', '2027-01-02 14:00:31.026705+00', 'tem', NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{}', false, false),
	(19, 'instrument.added', '2027-01-02 14:00:31.045103+00', '2027-01-02 14:00:31.045103+00', 'sem', NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{}', false, false),
	(20, 'instrument.added', '2027-01-02 14:00:31.052077+00', '2027-01-02 14:00:31.052077+00', 'nmr', NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{}', false, false),
	(21, 'person.changed', '2027-01-02 14:00:31.066829+00', '2027-01-02 14:00:31.066829+00', NULL, 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jmg', NULL, '{"changes": [{"to": "(erased)", "from": "(erased)", "field": "name"}, {"to": "(erased)", "from": "(erased)", "field": "lab"}]}', false, false),
	(22, 'person.changed', '2027-01-02 14:00:31.068033+00', '2027-01-02 14:00:31.068034+00', NULL, 'dcsg5vhksduepqlt5jog', 'dcsg5vhksduepqlt5jmg', NULL, '{"changes": [{"to": "[sem]", "from": "[]", "field": "instruments run"}]}', false, false),
	(23, 'person.price_group_set', '2027-01-02 14:00:31.070919+00', '2027-01-02 14:00:31.070919+00', NULL, 'dcsg5vhksduepqlt5jog', 'dcsg5vhksduepqlt5jmg', NULL, '{"note": "industry"}', false, false),
	(24, 'card.enrolled', '2027-01-02 14:00:31.072031+00', '2027-01-02 14:00:31.072031+00', NULL, 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "(erased)"}', true, false),
	(25, 'feed.created', '2027-01-02 14:00:31.074507+00', '2027-01-02 14:00:31.074507+00', 'tem', 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jng', NULL, '{}', false, false),
	(26, 'station.added', '2027-01-02 14:00:31.079799+00', '2027-01-02 14:00:31.079799+00', NULL, NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "Corridor", "cause": "wall"}', false, false),
	(27, 'station.added', '2027-01-02 14:00:31.080775+00', '2027-01-02 14:00:31.080775+00', 'tem', NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "Door", "cause": "kiosk"}', false, false),
	(28, 'station.enrolled', '2027-01-02 14:00:31.084388+00', '2027-01-02 14:00:31.084388+00', 'tem', NULL, NULL, NULL, '{"name": "Door", "cause": "kiosk"}', false, false),
	(29, 'station.added', '2027-01-02 14:00:31.094263+00', '2027-01-02 14:00:31.094263+00', 'tem', NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "TEM PC", "cause": "agent"}', false, false),
	(30, 'interlock.saved', '2027-01-02 14:00:31.095186+00', '2027-01-02 14:00:31.096761+00', 'nmr', NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "webrelay at 127.0.0.1:43715, output 0"}', false, false),
	(31, 'rule.saved', '2027-01-02 14:00:31.312358+00', '2027-01-02 14:00:31.312358+00', NULL, NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "Peak time is Mon–Fri 9:00 am–5:00 pm."}', false, false),
	(32, 'rule.saved', '2027-01-02 14:00:31.318057+00', '2027-01-02 14:00:31.318057+00', 'nmr', NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "Supervised users: open Mon, Sun 8:00 am–6:00 pm."}', false, false),
	(33, 'rule.saved', '2027-01-02 14:00:31.319263+00', '2027-01-02 14:00:31.319263+00', NULL, NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "Closed on holidays: Sat 25 Dec."}', false, false),
	(34, 'rule.saved', '2027-01-02 14:00:31.320958+00', '2027-01-02 14:00:31.320958+00', NULL, NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "Each lab can have at most 40 h of peak time a week, not counting what starts within 2 h of being booked."}', false, false),
	(35, 'rule.saved', '2027-01-02 14:00:31.32466+00', '2027-01-02 14:00:31.32466+00', NULL, NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "Each person can have at most 9 bookings held ahead, across all instruments."}', false, false),
	(36, 'rate.added', '2027-01-02 14:00:31.32919+00', '2027-01-02 14:00:31.32919+00', 'tem', NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"note": "40.00 an hour, and 55.50 at peak, for time used, in steps of 15 min. Cancelling with under 240 h to go costs 25% of the time that then goes unused. A no-show costs 50%.", "until": "2027-01-02T14:00:31.327172Z"}', false, false),
	(37, 'project.added', '2027-01-02 14:00:31.336579+00', '2027-01-02 14:00:31.336579+00', NULL, NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "Zeolite grant", "project": "dcsg5vpksduepqlt5k2g"}', false, false),
	(38, 'project.added', '2027-01-02 14:00:31.34073+00', '2027-01-02 14:00:31.34073+00', NULL, NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "Seed fund", "project": "dcsg5vpksduepqlt5k30"}', false, false),
	(39, 'price.set', '2027-01-02 14:00:31.343039+00', '2027-01-02 14:00:31.343039+00', NULL, NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "Grids", "note": "12.50 (box)"}', false, false),
	(40, 'charge.added', '2027-01-02 14:00:31.353203+00', '2027-01-02 14:00:31.353203+00', NULL, 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "Grids", "note": "37.50", "charge": "dcsg5vpksduepqlt5k40"}', true, false),
	(41, 'month.closed', '2027-01-02 14:00:31.356616+00', '2027-01-02 14:00:31.356616+00', NULL, NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "December 2026"}', false, false),
	(42, 'project.changed', '2027-01-02 14:00:31.357653+00', '2027-01-02 14:00:31.357653+00', NULL, NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "Zeolite grant", "changes": [{"to": "ZG-2", "from": "ZG-1", "field": "fund code"}], "project": "dcsg5vpksduepqlt5k2g"}', false, false),
	(43, 'charge.corrected', '2027-01-02 14:00:31.362837+00', '2027-01-02 14:00:31.362837+00', NULL, 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "Grids", "charge": "dcsg5vpksduepqlt5k40", "reason": "One box was empty", "changes": [{"to": "25.00", "from": "37.50", "field": "the amount"}]}', true, false),
	(44, 'charge.queried', '2027-01-02 14:00:31.365001+00', '2027-01-02 14:00:31.365001+00', NULL, 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jng', NULL, '{"name": "Grids", "note": "Were these not two boxes?", "charge": "dcsg5vpksduepqlt5k40"}', false, true),
	(45, 'lease.started', '2027-01-02 14:00:31.366896+00', '2027-01-02 14:00:31.376686+00', 'tem', 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jng', 'dcsg5vpksduepqlt5k5g', '{"cause": "walk_up", "token": 1798898431366, "until": "2027-01-02T17:00:31.366896Z", "sample": "Grid 7"}', false, false),
	(46, 'lease.questions_answered', '2027-01-02 14:00:31.366896+00', '2027-01-02 14:00:31.376786+00', 'tem', 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jng', 'dcsg5vpksduepqlt5k5g', '{"cause": "start", "answers": [{"answer": "300 kV", "question": "Voltage"}]}', false, false),
	(47, 'lease.renewed', '2027-01-02 14:00:31.379457+00', '2027-01-02 14:00:31.382131+00', 'tem', 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jng', 'dcsg5vpksduepqlt5k5g', '{"token": 1798898431366, "until": "2027-01-02T18:00:31.366896Z", "renewal": 1}', false, false),
	(48, 'queue.joined', '2027-01-02 14:00:31.383556+00', '2027-01-02 14:00:31.386228+00', 'tem', 'dcsg5vhksduepqlt5jog', 'dcsg5vhksduepqlt5jog', NULL, '{"until": "2027-01-03T14:00:31.383556Z"}', false, false),
	(49, 'lease.force_released', '2027-01-02 14:00:31.39065+00', '2027-01-02 14:00:31.395147+00', 'tem', 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jqg', 'dcsg5vpksduepqlt5k5g', '{"token": 1798898431366, "reason": "Vacuum alarm", "sample": "Grid 7"}', true, false),
	(50, 'lease.questions_owed', '2027-01-02 14:00:31.39065+00', '2027-01-02 14:00:31.395245+00', 'tem', 'dcsg5vhksduepqlt5jng', NULL, 'dcsg5vpksduepqlt5k5g', '{}', true, false),
	(51, 'recovery.started', '2027-01-02 14:00:31.39065+00', '2027-01-02 14:00:31.395284+00', 'tem', 'dcsg5vhksduepqlt5jng', NULL, 'dcsg5vpksduepqlt5k5g', '{"cause": "force_released", "token": 1798898431390, "sample": "Grid 7"}', false, false),
	(52, 'recovery.step_sent', '2027-01-02 14:00:31.39065+00', '2027-01-02 14:00:31.395304+00', 'tem', 'dcsg5vhksduepqlt5jng', NULL, 'dcsg5vpksduepqlt5k5g', '{"name": "Park the stage", "step": 1, "cause": "agent", "until": "2027-01-02T14:05:31.39065Z"}', false, false),
	(65, 'reservation.created', '2027-01-02 14:00:31.452118+00', '2027-01-02 14:00:31.454308+00', 'tem', 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jng', NULL, '{"end": "2027-01-05T11:00:00Z", "start": "2027-01-05T09:00:00Z", "reservation": "dcsg5vpksduepqlt5k8g"}', false, false),
	(66, 'reservation.created', '2027-01-02 14:00:31.452118+00', '2027-01-02 14:00:31.454367+00', 'tem', 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jng', NULL, '{"end": "2027-01-06T12:00:00+01:00", "start": "2027-01-06T10:00:00+01:00", "reservation": "dcsg5vpksduepqlt5k90"}', false, false),
	(67, 'reservation.created', '2027-01-02 14:00:31.458668+00', '2027-01-02 14:00:31.459745+00', 'sem', 'dcsg5vhksduepqlt5jpg', 'dcsg5vhksduepqlt5jpg', NULL, '{"end": "2027-01-05T13:00:00Z", "start": "2027-01-05T12:00:00Z", "reservation": "dcsg5vpksduepqlt5ka0"}', false, false),
	(68, 'reservation.created', '2027-01-02 14:00:31.458668+00', '2027-01-02 14:00:31.459798+00', 'tem', 'dcsg5vhksduepqlt5jpg', 'dcsg5vhksduepqlt5jpg', NULL, '{"end": "2027-01-05T13:00:00Z", "start": "2027-01-05T12:00:00Z", "reservation": "dcsg5vpksduepqlt5k9g"}', false, false),
	(69, 'reservation.created', '2027-01-02 14:00:31.468632+00', '2027-01-02 14:00:31.469401+00', 'tem', 'dcsg5vhksduepqlt5jog', 'dcsg5vhksduepqlt5jog', NULL, '{"end": "2027-01-05T15:00:00Z", "start": "2027-01-05T14:00:00Z", "reservation": "dcsg5vpksduepqlt5kag"}', false, false),
	(70, 'reservation.cancelled', '2027-01-02 14:00:31.471926+00', '2027-01-02 14:00:31.473659+00', 'tem', 'dcsg5vhksduepqlt5jog', 'dcsg5vhksduepqlt5jog', NULL, '{"end": "2027-01-05T15:00:00Z", "cause": "owner", "start": "2027-01-05T14:00:00Z", "reservation": "dcsg5vpksduepqlt5kag"}', false, false),
	(71, 'hold.taken', '2027-01-02 14:00:31.474942+00', '2027-01-02 14:00:31.478719+00', 'sem', 'dcsg5vhksduepqlt5jog', 'dcsg5vhksduepqlt5jog', NULL, '{"end": "2027-01-05T17:00:00Z", "start": "2027-01-05T16:00:00Z", "until": "2027-01-02T14:03:31.474942Z"}', false, false),
	(72, 'waitlist.joined', '2027-01-02 14:00:31.479604+00', '2027-01-02 14:00:31.480962+00', 'tem', 'dcsg5vhksduepqlt5jog', 'dcsg5vhksduepqlt5jog', NULL, '{"end": "2027-01-05T11:00:00Z", "start": "2027-01-05T09:00:00Z"}', false, false),
	(73, 'outage.added', '2027-01-02 14:00:31.485247+00', '2027-01-02 14:00:31.486027+00', 'sem', NULL, 'dcsg5vhksduepqlt5jqg', NULL, '{"end": "2027-01-05T22:00:00Z", "start": "2027-01-05T20:00:00Z", "reason": "New filament"}', false, false),
	(74, 'problem.reported', '2027-01-02 14:00:31.486554+00', '2027-01-02 14:00:31.487225+00', 'sem', 'dcsg5vhksduepqlt5jpg', 'dcsg5vhksduepqlt5jpg', NULL, '{"note": "The stage drifts"}', false, true),
	(75, 'qualification.granted', '2027-01-02 14:00:31.489017+00', '2027-01-02 14:00:31.491261+00', 'nmr', 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jqg', NULL, '{"name": "expert", "until": "2028-01-15T00:00:00Z"}', true, false),
	(76, 'training.requested', '2027-01-02 14:00:31.493169+00', '2027-01-02 14:00:31.493625+00', 'nmr', 'dcsg5vhksduepqlt5jpg', 'dcsg5vhksduepqlt5jpg', NULL, '{"note": "For my thesis"}', false, true),
	(77, 'reservation.created', '2027-01-02 14:00:31.495106+00', '2027-01-02 14:00:31.497829+00', 'nmr', 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jng', NULL, '{"end": "2027-01-06T07:00:00Z", "start": "2027-01-06T06:00:00Z", "reservation": "dcsg5vpksduepqlt5kd0"}', false, false),
	(78, 'reservation.approval_asked', '2027-01-02 14:00:31.495106+00', '2027-01-02 14:00:31.497864+00', 'nmr', 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jng', NULL, '{"end": "2027-01-06T07:00:00Z", "start": "2027-01-06T06:00:00Z", "until": "2027-01-04T14:00:31.495106Z", "reservation": "dcsg5vpksduepqlt5kd0"}', false, true),
	(79, 'lease.started', '2027-01-02 14:00:31.500031+00', '2027-01-02 14:00:31.500807+00', 'sem', 'dcsg5vhksduepqlt5jpg', 'dcsg5vhksduepqlt5jpg', 'dcsg5vpksduepqlt5kdg', '{"cause": "walk_up", "token": 1798898431500, "until": "2027-01-02T18:00:31.500031Z", "sample": "Pollen"}', false, false),
	(80, 'person.changed', '2027-01-02 14:00:31.502634+00', '2027-01-02 14:00:31.502634+00', NULL, 'dcsg5vhksduepqlt5jpg', 'dcsg5vhksduepqlt5jmg', NULL, '{"changes": [{"to": "(erased)", "from": "(erased)", "field": "name"}]}', false, false),
	(81, 'webhook.added', '2027-01-02 14:00:31.520389+00', '2027-01-02 14:00:31.52039+00', NULL, NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "Chat", "cause": "127.0.0.1:36191"}', false, false),
	(82, 'mail.server_set', '2027-01-02 14:00:31.530042+00', '2027-01-02 14:00:31.530042+00', NULL, NULL, 'dcsg5vhksduepqlt5jmg', NULL, '{"name": "127.0.0.1:43131"}', false, false),
	(53, 'recovery.step_done', '2027-01-02 14:00:31.402764+00', '2027-01-02 14:00:31.408533+00', 'tem', 'dcsg5vhksduepqlt5jng', NULL, 'dcsg5vpksduepqlt5k5g', '{"name": "Park the stage", "step": 1, "agent": true, "cause": "agent", "output": "parked\n", "exit_code": 0}', true, false),
	(54, 'recovery.step_waiting', '2027-01-02 14:00:31.402764+00', '2027-01-02 14:00:31.409514+00', 'tem', 'dcsg5vhksduepqlt5jng', NULL, 'dcsg5vpksduepqlt5k5g', '{"name": "Unload the holder", "step": 2, "cause": "staff", "until": "2027-01-02T14:30:31.402764Z"}', false, true),
	(55, 'recovery.step_done', '2027-01-02 14:00:31.411337+00', '2027-01-02 14:00:31.41352+00', 'tem', 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jqg', 'dcsg5vpksduepqlt5k5g', '{"name": "Unload the holder", "note": "Dewar 3", "step": 2, "cause": "staff"}', true, false),
	(56, 'offer.made', '2027-01-02 14:00:31.411337+00', '2027-01-02 14:00:31.413608+00', 'tem', 'dcsg5vhksduepqlt5jog', NULL, NULL, '{"until": "2027-01-02T14:10:31.411337Z"}', true, false),
	(57, 'recovery.step_done', '2027-01-02 14:00:31.418523+00', '2027-01-02 14:00:31.431156+00', 'tem', 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jog', 'dcsg5vpksduepqlt5k5g', '{"name": "Check the vacuum", "step": 3, "cause": "next_user"}', true, false),
	(58, 'recovery.completed', '2027-01-02 14:00:31.418523+00', '2027-01-02 14:00:31.431263+00', 'tem', 'dcsg5vhksduepqlt5jng', NULL, 'dcsg5vpksduepqlt5k5g', '{"token": 1798898431390}', false, false),
	(59, 'queue.served', '2027-01-02 14:00:31.418523+00', '2027-01-02 14:00:31.431286+00', 'tem', 'dcsg5vhksduepqlt5jog', 'dcsg5vhksduepqlt5jog', NULL, '{"start": "2027-01-02T14:00:31.383556Z"}', false, false),
	(60, 'lease.started', '2027-01-02 14:00:31.418523+00', '2027-01-02 14:00:31.431305+00', 'tem', 'dcsg5vhksduepqlt5jog', 'dcsg5vhksduepqlt5jog', 'dcsg5vpksduepqlt5k70', '{"cause": "offer", "token": 1798898431418, "until": "2027-01-02T17:00:31.418523Z", "sample": "Film 2"}', false, false),
	(61, 'lease.questions_owed', '2027-01-02 14:00:31.418523+00', '2027-01-02 14:00:31.431324+00', 'tem', 'dcsg5vhksduepqlt5jog', NULL, 'dcsg5vpksduepqlt5k70', '{}', true, false),
	(62, 'lease.released', '2027-01-02 14:00:31.443317+00', '2027-01-02 14:00:31.444514+00', 'tem', 'dcsg5vhksduepqlt5jog', 'dcsg5vhksduepqlt5jog', 'dcsg5vpksduepqlt5k70', '{"token": 1798898431418, "sample": "Film 2"}', false, false),
	(63, 'lease.questions_owed', '2027-01-02 14:00:31.443317+00', '2027-01-02 14:00:31.444568+00', 'tem', 'dcsg5vhksduepqlt5jog', NULL, 'dcsg5vpksduepqlt5k70', '{}', true, false),
	(64, 'recovery.started', '2027-01-02 14:00:31.443317+00', '2027-01-02 14:00:31.444638+00', 'tem', 'dcsg5vhksduepqlt5jog', NULL, 'dcsg5vpksduepqlt5k70', '{"cause": "released", "token": 1798898431443, "sample": "Film 2"}', false, false),
	(83, 'problem.reported', '2027-01-02 14:00:31.646419+00', '2027-01-02 14:00:31.650157+00', 'tem', 'dcsg5vhksduepqlt5jng', 'dcsg5vhksduepqlt5jng', NULL, '{"note": "Ice on the holder"}', false, true);
INSERT INTO audit_identity (entry_id, people, details) VALUES
	(2, '{dcsg5vhksduepqlt5jmg}', '{"name": "tests"}'),
	(5, '{dcsg5vhksduepqlt5jng}', '{"name": "tests"}'),
	(7, '{dcsg5vhksduepqlt5jog}', '{"name": "tests"}'),
	(9, '{dcsg5vhksduepqlt5jpg}', '{"name": "tests"}'),
	(11, '{dcsg5vhksduepqlt5jqg}', '{"name": "tests"}'),
	(17, '{dcsg5vhksduepqlt5jrg}', '{"name": "Nia Newcomer (nia@example.org)"}'),
	(21, '{dcsg5vhksduepqlt5jng}', '{"changes": [{"to": "Ada Åström", "from": "Ada", "field": "name"}, {"to": "Catalysis", "from": "", "field": "lab"}]}'),
	(24, '{dcsg5vhksduepqlt5jng}', '{"name": "8273"}'),
	(80, '{dcsg5vhksduepqlt5jpg}', '{"changes": [{"to": "Cho Park", "from": "Cho", "field": "name"}]}');
INSERT INTO books (only_row, open_from) VALUES
	(true, '2027-01-01');
INSERT INTO card (id, number, person_id, lost) VALUES
	('dcsg5vpksduepqlt5jsg', '0004518273', 'dcsg5vhksduepqlt5jng', false);
INSERT INTO instrument (slug, name, category, location, description, policy, steps, questions, added_at, retired, last_token, last_holder, ready_at, rest_until, out_reason, relay, due_at, revision, edition) VALUES
	('tem', 'Cryo TEM', 'Electron microscopy', 'B12', '300 kV.
Mind the cold trap.', '{"term":10800000000000,"increment":3600000000000,"renew_window":10800000000000,"grace":300000000000,"warn_before":900000000000,"max_hold":43200000000000,"max_hold_contended":28800000000000,"offer_timeout":600000000000,"check_in_window":1800000000000,"hold_timeout":180000000000,"waitlist_timeout":7200000000000,"turnaround":0,"slot":900000000000,"min_length":900000000000,"max_length":43200000000000,"horizon_days":28,"walk_up":true,"unattended":true,"training_required":false,"retrain_after_months":6,"approval_required":false,"approval_timeout":172800000000000}', '[{"name":"Park the stage","kind":"agent","action":"park","timeout":300000000000},{"name":"Unload the holder","kind":"staff","timeout":1800000000000},{"name":"Check the vacuum","kind":"next_user","always":true}]', '[{"text":"Voltage","moment":"start","kind":"choice","choices":["200 kV","300 kV"],"required":true},{"text":"Filament hours","moment":"finish","kind":"number"}]', '2027-01-02 14:00:31.024845+00', false, 1798898431443, 'dcsg5vhksduepqlt5jog', '2027-01-02 14:00:31.443317+00', '2027-01-02 14:00:31.443317+00', '', '', '2027-01-05 09:00:00+00', 16, 5),
	('sem', 'SEM', '', '', '', '{"term":14400000000000,"increment":7200000000000,"renew_window":7200000000000,"grace":300000000000,"warn_before":900000000000,"max_hold":43200000000000,"max_hold_contended":28800000000000,"offer_timeout":600000000000,"check_in_window":1800000000000,"hold_timeout":180000000000,"waitlist_timeout":7200000000000,"turnaround":0,"slot":900000000000,"min_length":900000000000,"max_length":43200000000000,"horizon_days":14,"walk_up":true,"unattended":false,"training_required":false,"retrain_after_months":0,"approval_required":false,"approval_timeout":172800000000000}', '[{"name":"Remove any sample left behind and return the stage to home","kind":"next_user"}]', '[]', '2027-01-02 14:00:31.044018+00', false, 1798898431500, NULL, '2027-01-02 14:00:31.04398+00', '2027-01-02 14:00:31.04398+00', '', '', '2027-01-02 14:03:31.474942+00', 7, 5),
	('nmr', 'NMR', '', '', '', '{"term":14400000000000,"increment":7200000000000,"renew_window":7200000000000,"grace":300000000000,"warn_before":900000000000,"max_hold":43200000000000,"max_hold_contended":28800000000000,"offer_timeout":600000000000,"check_in_window":1800000000000,"hold_timeout":180000000000,"waitlist_timeout":7200000000000,"turnaround":900000000000,"slot":900000000000,"min_length":900000000000,"max_length":43200000000000,"horizon_days":14,"walk_up":false,"unattended":false,"training_required":true,"retrain_after_months":0,"approval_required":true,"approval_timeout":172800000000000}', '[{"name":"Remove any sample left behind and return the stage to home","kind":"next_user"}]', '[]', '2027-01-02 14:00:31.04971+00', false, 0, NULL, '2027-01-02 14:00:31.291832+00', '2027-01-02 14:00:31.049677+00', '', 'off', '2027-01-03 16:00:31+00', 6, 5);
INSERT INTO project (id, name, fund_code, owner_id, price_group, valid_from, valid_through, budget, budget_stops) VALUES
	('dcsg5vpksduepqlt5k30', 'Seed fund', 'SF-2', 'dcsg5vhksduepqlt5jng', 'internal', NULL, NULL, NULL, false),
	('dcsg5vpksduepqlt5k2g', 'Zeolite grant', 'ZG-2', 'dcsg5vhksduepqlt5jng', 'academic', '2026-01-01', NULL, 5000, true);
INSERT INTO charge (id, kind, use_id, corrects, instrument, person_id, project_id, used_at, used_until, month, amount, title, explanation, query, queried_by) VALUES
	('dcsg5vpksduepqlt5k50', 'correction', NULL, 'dcsg5vpksduepqlt5k40', NULL, 'dcsg5vhksduepqlt5jng', 'dcsg5vpksduepqlt5k2g', '2026-12-26 14:00:31.34322+00', '2026-12-26 14:00:31.34322+00', '2027-01-01', -12.5, 'Correction: Grids', 'On 2027-01-02, staff changed the amount from “37.50” to “25.00”: One box was empty', '', NULL),
	('dcsg5vpksduepqlt5k40', 'item', NULL, NULL, NULL, 'dcsg5vhksduepqlt5jng', 'dcsg5vpksduepqlt5k2g', '2026-12-26 14:00:31.34322+00', '2026-12-26 14:00:31.34322+00', '2026-12-01', 37.5, 'Grids', '3 × 12.50 (box) = 37.50. Added by staff: Copper', 'Were these not two boxes?', 'dcsg5vhksduepqlt5jng'),
	('dcsg5vpksduepqlt5kgg', 'use', 'dcsg5vpksduepqlt5k5g', NULL, 'tem', 'dcsg5vhksduepqlt5jng', 'dcsg5vpksduepqlt5k2g', '2027-01-02 14:00:31.366896+00', '2027-01-02 14:00:31.39065+00', '2027-01-01', 6, 'Cryo TEM', 'Used 3:00 pm–3:00 pm. under 1 s, rounded up in steps of 15 min: 15 min × 40.00/h = 10.00. This share of 60% is 6.00.', '', NULL),
	('dcsg5vpksduepqlt5kh0', 'use', 'dcsg5vpksduepqlt5k5g', NULL, 'tem', 'dcsg5vhksduepqlt5jng', 'dcsg5vpksduepqlt5k30', '2027-01-02 14:00:31.366896+00', '2027-01-02 14:00:31.39065+00', '2027-01-01', 4, 'Cryo TEM', 'Used 3:00 pm–3:00 pm. under 1 s, rounded up in steps of 15 min: 15 min × 40.00/h = 10.00. This share of 40% is 4.00.', '', NULL),
	('dcsg5vpksduepqlt5khg', 'use', 'dcsg5vpksduepqlt5k70', NULL, 'tem', 'dcsg5vhksduepqlt5jog', NULL, '2027-01-02 14:00:31.418523+00', '2027-01-02 14:00:31.443317+00', '2027-01-01', 10, 'Cryo TEM', 'Used 3:00 pm–3:00 pm. under 1 s, rounded up in steps of 15 min: 15 min × 40.00/h = 10.00.', '', NULL);
INSERT INTO claim (id, kind, instrument, during) VALUES
	('dcsg5vpksduepqlt5k8g', 'reservation', 'tem', '["2027-01-05 09:00:00+00","2027-01-05 11:00:00+00")'),
	('dcsg5vpksduepqlt5k90', 'reservation', 'tem', '["2027-01-06 09:00:00+00","2027-01-06 11:00:00+00")'),
	('dcsg5vpksduepqlt5ka0', 'reservation', 'sem', '["2027-01-05 12:00:00+00","2027-01-05 13:00:00+00")'),
	('dcsg5vpksduepqlt5k9g', 'reservation', 'tem', '["2027-01-05 12:00:00+00","2027-01-05 13:00:00+00")'),
	('dcsg5vpksduepqlt5kb0', 'hold', 'sem', '["2027-01-05 16:00:00+00","2027-01-05 17:00:00+00")'),
	('dcsg5vpksduepqlt5kc0', 'outage', 'sem', '["2027-01-05 20:00:00+00","2027-01-05 22:00:00+00")'),
	('dcsg5vpksduepqlt5kd0', 'reservation', 'nmr', '["2027-01-06 06:00:00+00","2027-01-06 07:00:00+00")'),
	('dcsg5vpksduepqlt5kdg', 'lease', 'sem', '["2027-01-02 14:00:31.500031+00","2027-01-02 18:00:31.500031+00")');
INSERT INTO closed_fund (month, project_id, fund_code) VALUES
	('2026-12-01', 'dcsg5vpksduepqlt5k2g', 'ZG-1');
INSERT INTO facility (only_row, name, zone, hour12, hide_names, currency, guide_dismissed) VALUES
	(true, 'Sample Imaging Centre', 'Europe/Zurich', true, false, 'CHF', true);
INSERT INTO feed (id, person_id, instrument, hash, created_at) VALUES
	('dcsg5vpksduepqlt5jt0', 'dcsg5vhksduepqlt5jng', 'tem', '\x373127d8146113d9d355bb944313a9ae5db446700d829cb81749d5796cbe15f1', '2027-01-02 14:00:31.073472+00');
INSERT INTO heartbeat (only_row, beat_at, down_from, down_until) VALUES
	(true, '2027-01-02 14:00:30.533002+00', NULL, NULL);
INSERT INTO waitlist_entry (id, instrument, person_id, state, starts_at, ends_at, length, auto_book, arrival, joined_at) OVERRIDING SYSTEM VALUE VALUES
	('dcsg5vpksduepqlt5kbg', 'tem', 'dcsg5vhksduepqlt5jog', 'waiting', '2027-01-05 09:00:00+00', '2027-01-05 11:00:00+00', '01:00:00', true, 1, '2027-01-02 14:00:31.479604+00');
INSERT INTO hold (id, instrument, person_id, starts_at, ends_at, expires_at, entry_id, covered) VALUES
	('dcsg5vpksduepqlt5kb0', 'sem', 'dcsg5vhksduepqlt5jog', '2027-01-05 16:00:00+00', '2027-01-05 17:00:00+00', '2027-01-02 14:03:31.474942+00', NULL, false);
INSERT INTO hold_allowance (person_id, expires_at, pause_until) VALUES
	('dcsg5vhksduepqlt5jog', '2027-01-02 14:03:31.474942+00', '2027-01-02 14:06:31.474942+00');
INSERT INTO identity (issuer, subject, person_id, verified) VALUES
	('http://127.0.0.1:41093/oidc', '1', 'dcsg5vhksduepqlt5jpg', true);
INSERT INTO interlock (instrument, model, address, channel, unit, username, password, stay_on, override, test_until, armed_until, is_on, trouble, checked_at, done_revision) VALUES
	('nmr', 'webrelay', '127.0.0.1:43715', 0, 0, 'admin', 'CANARY-relay-9', false, '', NULL, NULL, false, '', '2027-01-02 14:00:31.542803+00', 6);
INSERT INTO lease (id, instrument, person_id, token, state, sample, renewals, warned, started_at, warn_at, expires_at, grace_until, lapses_at, claimed_until, ended_at, force_at, force_by, force_reason) VALUES
	('dcsg5vpksduepqlt5k5g', 'tem', 'dcsg5vhksduepqlt5jng', 1798898431366, 'force_released', 'Grid 7', 1, false, '2027-01-02 14:00:31.366896+00', '2027-01-02 17:45:31.366896+00', '2027-01-02 18:00:31.366896+00', '2027-01-02 18:05:31.366896+00', '2027-01-02 18:05:31.366896+00', '2027-01-02 18:00:31.366896+00', '2027-01-02 14:00:31.39065+00', '2027-01-02 14:00:31.39065+00', 'dcsg5vhksduepqlt5jqg', 'Vacuum alarm'),
	('dcsg5vpksduepqlt5k70', 'tem', 'dcsg5vhksduepqlt5jog', 1798898431418, 'released', 'Film 2', 0, false, '2027-01-02 14:00:31.418523+00', '2027-01-02 16:45:31.418523+00', '2027-01-02 17:00:31.418523+00', '2027-01-02 17:05:31.418523+00', '2027-01-02 17:05:31.418523+00', '2027-01-02 17:00:31.418523+00', '2027-01-02 14:00:31.443317+00', NULL, NULL, ''),
	('dcsg5vpksduepqlt5kdg', 'sem', 'dcsg5vhksduepqlt5jpg', 1798898431500, 'active', 'Pollen', 0, false, '2027-01-02 14:00:31.500031+00', '2027-01-02 17:45:31.500031+00', '2027-01-02 18:00:31.500031+00', '2027-01-02 18:05:31.500031+00', '2027-01-02 18:05:31.500031+00', '2027-01-02 18:00:31.500031+00', NULL, NULL, NULL, '');
INSERT INTO link (hash, person_id, expires_at, beside_provider) VALUES
	('\x242b337e7465a94bfa4c21b887e3829446efd6225d2ba3dc568a864a8889dd44', 'dcsg5vhksduepqlt5jng', '2027-01-09 14:00:30.584982+00', false),
	('\x23ab78a82ed3af9b2f45043ea0c623d74f3cefb0b645a32558ec31b01026ca39', 'dcsg5vhksduepqlt5jog', '2027-01-09 14:00:30.591563+00', false),
	('\xae4f2120a8c9369dc88fc08d99cfa8e2f09ee3c185a17f71ff2a86a6644fc48d', 'dcsg5vhksduepqlt5jqg', '2027-01-09 14:00:30.596412+00', false);
INSERT INTO mail_server (only_row, host, port, security, username, password, ca, sender, site) VALUES
	(true, '127.0.0.1', 43131, 'starttls', 'leasebook', 'postbox-CANARY', '-----BEGIN CERTIFICATE-----
MIIDSDCCAjCgAwIBAgIQEP/md970HysdBTpuzDOf0DANBgkqhkiG9w0BAQsFADAS
MRAwDgYDVQQKEwdBY21lIENvMCAXDTcwMDEwMTAwMDAwMFoYDzIwODQwMTI5MTYw
MDAwWjASMRAwDgYDVQQKEwdBY21lIENvMIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8A
MIIBCgKCAQEAxcl69ROJdxjN+MJZnbFrYxyQooADCsJ6VDkuMyNQIix/Hk15Nk/u
FyBX1Me++aEpGmY3RIY4fUvELqT/srvAHsTXwVVSttMcY8pcAFmXSqo3x4MuUTG/
jCX3Vftj0r3EM5M8ImY1rzA/jqTTLJg00rD+DmuDABcqQvoXw/RV8w1yTRi5BPoH
DFD/AWTt/YgMvk1l2Yq/xI8VbMUIpjBoGXxWsSevQ5i2s1mk9/yZzu0Ysp1tTlzD
qOPa4ysFjBitdXiwfxjxtv5nXqOCP5rheKO0sWLk0fetMp1OV5JSJMAJw6c2ZMkl
U2WMqAEpRjdE/vHfIuNg+yGaRRqI07NZRQIDAQABo4GXMIGUMA4GA1UdDwEB/wQE
AwICpDATBgNVHSUEDDAKBggrBgEFBQcDATAPBgNVHRMBAf8EBTADAQH/MB0GA1Ud
DgQWBBQR5QIzmacmw78ZI1C4MXw7Q0wJ1jA9BgNVHREENjA0ggtleGFtcGxlLmNv
bYINKi5leGFtcGxlLmNvbYcEfwAAAYcQAAAAAAAAAAAAAAAAAAAAATANBgkqhkiG
9w0BAQsFAAOCAQEACrRNgiioUDzxQftd0fwOa6iRRcPampZRDtuaF68yNHoNWbOu
LUwc05eOWxRq3iABGSk2xg+FXM3DDeW4HhAhCFptq7jbVZ+4Jj6HeJG9mYRatAxR
Y/dEpa0D0EHhDxxVg6UzKOXB355n0IetGE/aWvyTV9SiDs6QsaC57Q9qq1/mitx5
2GFBoapol9L5FxCc77bztzK8CpLujkBi25Vk6GAFbl27opLfpyxkM+rX/T6MXCPO
6/YBacNZ7ff1/57Etg4i5mNA6ubCpuc4Gi9oYqCNNohftr2lkJr7REdDR6OW0lsL
rF7r4gUnKeC7mYIH1zypY7laskopiLFAfe96Kg==
-----END CERTIFICATE-----', 'core@example.org', 'http://127.0.0.1:40765');
INSERT INTO newcomer (id, issuer, subject, name, email, verified, role, declined, asked_at) VALUES
	('dcsg5vhksduepqlt5jrg', 'http://127.0.0.1:41093/oidc', '2', 'Nia Newcomer', 'nia@example.org', true, 'researcher', false, '2027-01-02 14:00:30.780911+00');
INSERT INTO notice_preference (person_id, channel, muted) VALUES
	('dcsg5vhksduepqlt5jqg', 'mail', '{reminders}');
INSERT INTO outage (id, instrument, state, starts_at, ends_at, reason, series_id) VALUES
	('dcsg5vpksduepqlt5kc0', 'sem', 'planned', '2027-01-05 20:00:00+00', '2027-01-05 22:00:00+00', 'New filament', NULL);
INSERT INTO payer (person_id, price_group, last_split) VALUES
	('dcsg5vhksduepqlt5jog', 'industry', '[]'),
	('dcsg5vhksduepqlt5jng', 'internal', '[{"percent": 60, "project": "dcsg5vpksduepqlt5k2g"}, {"percent": 40, "project": "dcsg5vpksduepqlt5k30"}]');
INSERT INTO price (id, name, unit, amount) VALUES
	('dcsg5vpksduepqlt5k3g', 'Grids', 'box', 12.5);
INSERT INTO problem (id, instrument, person_id, text, reported_at, resolved_at) VALUES
	('dcsg5vpksduepqlt5kcg', 'sem', 'dcsg5vhksduepqlt5jpg', 'The stage drifts', '2027-01-02 14:00:31.486554+00', NULL),
	('dcsg5vpksduepqlt5kig', 'tem', 'dcsg5vhksduepqlt5jng', 'Ice on the holder', '2027-01-02 14:00:31.646419+00', NULL);
INSERT INTO project_member (person_id, project_id) VALUES
	('dcsg5vhksduepqlt5jng', 'dcsg5vpksduepqlt5k2g'),
	('dcsg5vhksduepqlt5jng', 'dcsg5vpksduepqlt5k30');
INSERT INTO project_total (project_id, charged) VALUES
	('dcsg5vpksduepqlt5k2g', 31.0),
	('dcsg5vpksduepqlt5k30', 4);
INSERT INTO push_device (id, person_id, epoch, name, mark, endpoint, p256dh, auth, site, problem, created_at) VALUES
	('dcsg5vpksduepqlt5kfg', 'dcsg5vhksduepqlt5jqg', 0, 'Phone', '2a172872b187dac171d122fe857e890159f83523be1a23047c6065cbe7e3929a', 'https://push.example.com/FHOHZW3FE7IT5SCFJJGWBYXVAZ', 'BGhWX-5hhASNiRxx7Y0adoeA0rl3wpgv-DduPDM0wNZL8h7giy9N-4YtCoFZv3LJp3xc9FJneCas--M17tDNEi4', 'w9XzyOtfgQW3awHTx6b7KQ', 'http://127.0.0.1:40765', '', '2027-01-02 14:00:31.536005+00');
INSERT INTO push_key (only_row, private) VALUES
	(true, '\x3f16994e952f5d002cefb87acf6f0aec09d754fa7b89732168ca76bcbfe0c27c');
INSERT INTO qualification (instrument, person_id, level, expires_at, used_at, reminded_for, requested_at, request) VALUES
	('nmr', 'dcsg5vhksduepqlt5jng', 'expert', '2028-01-15 00:00:00+00', '2027-01-02 14:00:31.489017+00', NULL, NULL, ''),
	('nmr', 'dcsg5vhksduepqlt5jpg', '', NULL, NULL, NULL, '2027-01-02 14:00:31.493169+00', 'For my thesis');
INSERT INTO question_sheet (lease_id, moment, instrument, person_id, answers, asked_at, answered_at) VALUES
	('dcsg5vpksduepqlt5k5g', 'start', 'tem', 'dcsg5vhksduepqlt5jng', '[{"kind": "choice", "text": "Voltage", "answer": "300 kV", "moment": "start", "choices": ["200 kV", "300 kV"], "required": true}]', '2027-01-02 14:00:31.366896+00', '2027-01-02 14:00:31.366896+00'),
	('dcsg5vpksduepqlt5k5g', 'finish', 'tem', 'dcsg5vhksduepqlt5jng', '[{"kind": "number", "text": "Filament hours", "answer": "", "moment": "finish"}]', '2027-01-02 14:00:31.39065+00', NULL),
	('dcsg5vpksduepqlt5k70', 'start', 'tem', 'dcsg5vhksduepqlt5jog', '[{"kind": "choice", "text": "Voltage", "answer": "", "moment": "start", "choices": ["200 kV", "300 kV"], "required": true}]', '2027-01-02 14:00:31.418523+00', NULL),
	('dcsg5vpksduepqlt5k70', 'finish', 'tem', 'dcsg5vhksduepqlt5jog', '[{"kind": "number", "text": "Filament hours", "answer": "", "moment": "finish"}]', '2027-01-02 14:00:31.443317+00', NULL);
INSERT INTO queue_entry (id, instrument, person_id, state, length, arrival, joined_at, give_up_at, offered_at, offer_until, ended_at) OVERRIDING SYSTEM VALUE VALUES
	('dcsg5vpksduepqlt5k60', 'tem', 'dcsg5vhksduepqlt5jog', 'served', '00:30:00', 1, '2027-01-02 14:00:31.383556+00', '2027-01-03 14:00:31.383556+00', '2027-01-02 14:00:31.411337+00', '2027-01-02 14:10:31.411337+00', '2027-01-02 14:00:31.418523+00');
INSERT INTO rate (id, instrument, price_group, starts_at, ends_at, hourly, peak_hourly, round_to, basis, no_show_percent, late_percent, notice) VALUES
	('dcsg5vpksduepqlt5k20', 'tem', '', '2027-01-02 14:00:31.327172+00', NULL, 40, 55.5, '00:15:00', 'used', 50, 25, '240:00:00');
INSERT INTO receipt (person_id, key, digest, answer, created_at) VALUES
	('dcsg5vhksduepqlt5jmg', 'request-1', '\xf1b7e3a7d245fc3b0c075f17d5435834c1292c6425397af4d8d16a392f966aa6', '"D8zEVqifi0hXHIWHzdazJ5MS2yJONiDWdD6+S5m3yN9Ne5fbdGy0go4qRGitNPAThavZCxtM46YI\ndNOpVXHHVkY+a+ALFplldvL45NecSrkdnCQsKAat+s1P0m8ZZhlqstEjwvUwm2KRwGYoraEoGMf6\nTqA7OOo1aHTykMdLXPM68ltYaR+Fw2VjLSSe5m/ibfrV7k/sP2OSCaydGFXWJmaPS2BNyi+gBsT7\nYRbyyO24sTQWEx99+NJBcHSoP2U0XX3IeXc="', '2027-01-02 14:00:31.079077+00'),
	('dcsg5vhksduepqlt5jmg', 'request-2', '\xb291fbd7bbefae0b95bb70ecec58692058a8bac68bf05c6a65042cf0557493f5', '{"id": "dcsg5vpksduepqlt5k20", "end": "0001-01-01T00:00:00Z", "basis": "used", "group": "", "start": "2027-01-02T14:00:31.327172Z", "hourly": "40", "notice": 864000000000000, "round_to": 900000000000, "instrument": "tem", "peak_hourly": "55.5", "late_percent": 25, "no_show_percent": 50}', '2027-01-02 14:00:31.326885+00'),
	('dcsg5vhksduepqlt5jmg', 'request-3', '\x4d476b94fa495d1bb7465c411a3251addeffdcb621e6cac51bc9acbd8c5639ef', '{"id": "dcsg5vpksduepqlt5k40", "end": "2026-12-26T14:00:31.34322Z", "net": "37.5", "use": "", "kind": "item", "month": "2026-12", "query": "", "start": "2026-12-26T14:00:31.34322Z", "title": "Grids", "amount": "37.5", "closed": false, "person": {"id": "dcsg5vhksduepqlt5jng", "name": "Ada Åström"}, "project": "dcsg5vpksduepqlt5k2g", "corrects": "", "fund_code": "ZG-1", "instrument": "", "explanation": "3 × 12.50 (box) = 37.50. Added by staff: Copper", "project_name": "Zeolite grant"}', '2027-01-02 14:00:31.344776+00'),
	('dcsg5vhksduepqlt5jng', 'request-4', '\xa6e50b098eba559f0fc21a0a2cf048d05ec0685ae62993a2d7d1ed4456dabd85', '{"value": {"id": "dcsg5vpksduepqlt5k5g", "force": {"at": "0001-01-01T00:00:00Z", "by": {"id": "", "name": ""}, "reason": ""}, "state": "active", "token": 1798898431366, "holder": {"id": "dcsg5vhksduepqlt5jng", "name": "Ada Åström"}, "sample": "Grid 7", "warned": false, "warn_at": "2027-01-02T16:45:31.366896Z", "ended_at": "0001-01-01T00:00:00Z", "renewals": 0, "lapses_at": "2027-01-02T17:05:31.366896Z", "expires_at": "2027-01-02T17:00:31.366896Z", "instrument": "tem", "started_at": "2027-01-02T14:00:31.366896Z", "grace_until": "2027-01-02T17:05:31.366896Z", "claimed_until": "2027-01-02T17:00:31.366896Z"}, "created": true}', '2027-01-02 14:00:31.366719+00'),
	('dcsg5vhksduepqlt5jng', 'request-5', '\xf29e0eb5e0a36efae9a785b70e34c6417a9f17cc41d92b3f2883f4345c3a9ac6', '{"id": "dcsg5vpksduepqlt5k5g", "force": {"at": "0001-01-01T00:00:00Z", "by": {"id": "", "name": "Leasebook"}, "reason": ""}, "state": "active", "token": 1798898431366, "holder": {"id": "dcsg5vhksduepqlt5jng", "name": "Ada Åström"}, "sample": "Grid 7", "warned": false, "warn_at": "2027-01-02T17:45:31.366896Z", "ended_at": "0001-01-01T00:00:00Z", "renewals": 1, "lapses_at": "2027-01-02T18:05:31.366896Z", "expires_at": "2027-01-02T18:00:31.366896Z", "instrument": "tem", "started_at": "2027-01-02T14:00:31.366896Z", "grace_until": "2027-01-02T18:05:31.366896Z", "claimed_until": "2027-01-02T18:00:31.366896Z"}', '2027-01-02 14:00:31.379396+00'),
	('dcsg5vhksduepqlt5jog', 'request-6', '\x38e796300d1a385e3f0d7f9450b06b0f6b7aa9e965c84658f8145d52235a247f', '{"value": {"id": "dcsg5vpksduepqlt5k60", "offer": {"end": "0001-01-01T00:00:00Z", "start": "0001-01-01T00:00:00Z"}, "state": "waiting", "length": 1800000000000, "person": {"id": "dcsg5vhksduepqlt5jog", "name": "Ben"}, "ended_at": "0001-01-01T00:00:00Z", "expected": {"end": "2027-01-02T21:00:31.366896Z", "start": "2027-01-02T18:00:31.366896Z"}, "position": 1, "joined_at": "2027-01-02T14:00:31.383556Z", "give_up_at": "2027-01-03T14:00:31.383556Z", "instrument": "tem"}, "created": true}', '2027-01-02 14:00:31.383446+00'),
	('dcsg5vhksduepqlt5jqg', 'request-7', '\x75293a48e945c5a341a549b11b4b7643245474eba1b68e1e85185d5793dce5fd', '{"id": "dcsg5vpksduepqlt5k5g", "force": {"at": "2027-01-02T14:00:31.39065Z", "by": {"id": "dcsg5vhksduepqlt5jqg", "name": "Sam"}, "reason": "Vacuum alarm"}, "state": "force_released", "token": 1798898431366, "holder": {"id": "dcsg5vhksduepqlt5jng", "name": "Ada Åström"}, "sample": "Grid 7", "warned": false, "warn_at": "2027-01-02T17:45:31.366896Z", "ended_at": "2027-01-02T14:00:31.39065Z", "renewals": 1, "lapses_at": "2027-01-02T18:05:31.366896Z", "expires_at": "2027-01-02T18:00:31.366896Z", "instrument": "tem", "started_at": "2027-01-02T14:00:31.366896Z", "grace_until": "2027-01-02T18:05:31.366896Z", "claimed_until": "2027-01-02T18:00:31.366896Z"}', '2027-01-02 14:00:31.390565+00'),
	('dcsg5vhksduepqlt5jqg', 'request-8', '\xee9f05f5ed50b40fb44ffcfb919d0c105d297293486c3c3f60c081277c326e51', '{"id": "dcsg5vpksduepqlt5k6g", "lease": "dcsg5vpksduepqlt5k5g", "steps": [{"at": "2027-01-02T14:00:31.402764Z", "kind": "agent", "name": "Park the stage", "state": "done", "action": "park", "number": 1, "attempt": 1, "timeout": 300000000000, "deadline": "2027-01-02T14:05:31.39065Z"}, {"at": "2027-01-02T14:00:31.411337Z", "kind": "staff", "name": "Unload the holder", "note": "Dewar 3", "state": "done", "number": 2, "attempt": 1, "timeout": 1800000000000, "deadline": "2027-01-02T14:30:31.402764Z"}, {"kind": "next_user", "name": "Check the vacuum", "state": "pending", "always": true, "number": 3}], "token": 1798898431390, "sample": "Grid 7", "outgoing": {"id": "dcsg5vhksduepqlt5jng", "name": "Ada Åström"}, "instrument": "tem", "started_at": "2027-01-02T14:00:31.39065Z", "completed_at": "0001-01-01T00:00:00Z"}', '2027-01-02 14:00:31.411258+00'),
	('dcsg5vhksduepqlt5jng', 'request-9', '\x8183eaae35265b0eb89d74d2f893ccaf7ccee0cbccbc9f5224eaa5054012b434', '{"value": {"occurrences": [{"end": "2027-01-05T11:00:00Z", "start": "2027-01-05T09:00:00Z", "problem": "", "skipped": false}, {"end": "2027-01-06T12:00:00+01:00", "start": "2027-01-06T10:00:00+01:00", "problem": "", "skipped": false}], "reservations": [{"id": "dcsg5vpksduepqlt5k8g", "end": "2027-01-05T11:00:00Z", "note": "Tomography", "cause": "", "lease": "", "start": "2027-01-05T09:00:00Z", "state": "booked", "bundle": "", "person": {"id": "dcsg5vhksduepqlt5jng", "name": "Ada Åström"}, "series": "dcsg5vpksduepqlt5k80", "version": 0, "deadline": "0001-01-01T00:00:00Z", "ended_at": "0001-01-01T00:00:00Z", "ready_at": "0001-01-01T00:00:00Z", "created_at": "2027-01-02T14:00:31.452118Z", "instrument": "tem", "booked_until": "2027-01-05T11:00:00Z"}, {"id": "dcsg5vpksduepqlt5k90", "end": "2027-01-06T12:00:00+01:00", "note": "Tomography", "cause": "", "lease": "", "start": "2027-01-06T10:00:00+01:00", "state": "booked", "bundle": "", "person": {"id": "dcsg5vhksduepqlt5jng", "name": "Ada Åström"}, "series": "dcsg5vpksduepqlt5k80", "version": 0, "deadline": "0001-01-01T00:00:00Z", "ended_at": "0001-01-01T00:00:00Z", "ready_at": "0001-01-01T00:00:00Z", "created_at": "2027-01-02T14:00:31.452118Z", "instrument": "tem", "booked_until": "2027-01-06T12:00:00+01:00"}]}, "created": true}', '2027-01-02 14:00:31.451961+00'),
	('dcsg5vhksduepqlt5jpg', 'request-10', '\x0cdcaa073f7e698428e717b7e180234c62db5afecf1333268dea75b404b4eee1', '{"value": {"occurrences": null, "reservations": [{"id": "dcsg5vpksduepqlt5k9g", "end": "2027-01-05T13:00:00Z", "note": "", "cause": "", "lease": "", "start": "2027-01-05T12:00:00Z", "state": "booked", "bundle": "dcsg5vpksduepqlt5k9g", "person": {"id": "dcsg5vhksduepqlt5jpg", "name": "Cho"}, "series": "", "version": 0, "deadline": "0001-01-01T00:00:00Z", "ended_at": "0001-01-01T00:00:00Z", "ready_at": "0001-01-01T00:00:00Z", "created_at": "2027-01-02T14:00:31.458668Z", "instrument": "tem", "booked_until": "2027-01-05T13:00:00Z"}, {"id": "dcsg5vpksduepqlt5ka0", "end": "2027-01-05T13:00:00Z", "note": "", "cause": "", "lease": "", "start": "2027-01-05T12:00:00Z", "state": "booked", "bundle": "dcsg5vpksduepqlt5k9g", "person": {"id": "dcsg5vhksduepqlt5jpg", "name": "Cho"}, "series": "", "version": 0, "deadline": "0001-01-01T00:00:00Z", "ended_at": "0001-01-01T00:00:00Z", "ready_at": "0001-01-01T00:00:00Z", "created_at": "2027-01-02T14:00:31.458668Z", "instrument": "sem", "booked_until": "2027-01-05T13:00:00Z"}]}, "created": true}', '2027-01-02 14:00:31.458488+00'),
	('dcsg5vhksduepqlt5jpg', 'request-11', '\x86b48b69d16dbe45e66426193b3a12352220e4970c368d40e6b7b8c51d97fc41', '[{"id": "dcsg5vpksduepqlt5k9g", "end": "2027-01-05T13:00:00Z", "note": "Both", "cause": "", "lease": "", "start": "2027-01-05T12:00:00Z", "state": "booked", "bundle": "dcsg5vpksduepqlt5k9g", "person": {"id": "dcsg5vhksduepqlt5jpg", "name": "Cho"}, "series": "", "version": 0, "deadline": "0001-01-01T00:00:00Z", "ended_at": "0001-01-01T00:00:00Z", "ready_at": "0001-01-01T00:00:00Z", "created_at": "2027-01-02T14:00:31.458668Z", "instrument": "tem", "booked_until": "2027-01-05T13:00:00Z"}, {"id": "dcsg5vpksduepqlt5ka0", "end": "2027-01-05T13:00:00Z", "note": "Both", "cause": "", "lease": "", "start": "2027-01-05T12:00:00Z", "state": "booked", "bundle": "dcsg5vpksduepqlt5k9g", "person": {"id": "dcsg5vhksduepqlt5jpg", "name": "Cho"}, "series": "", "version": 0, "deadline": "0001-01-01T00:00:00Z", "ended_at": "0001-01-01T00:00:00Z", "ready_at": "0001-01-01T00:00:00Z", "created_at": "2027-01-02T14:00:31.458668Z", "instrument": "sem", "booked_until": "2027-01-05T13:00:00Z"}]', '2027-01-02 14:00:31.466662+00'),
	('dcsg5vhksduepqlt5jog', 'request-12', '\x4707ea447c0ff33b14728881b482f2c0fcb6361f614be10a4a2a4e4900c6f584', '{"value": [{"id": "dcsg5vpksduepqlt5kb0", "end": "2027-01-05T17:00:00Z", "ended": false, "entry": "", "start": "2027-01-05T16:00:00Z", "person": {"id": "dcsg5vhksduepqlt5jog", "name": "Ben"}, "covered": false, "expires_at": "2027-01-02T14:03:31.474942Z", "instrument": "sem"}], "created": true}', '2027-01-02 14:00:31.47476+00'),
	('dcsg5vhksduepqlt5jog', 'request-13', '\xf53d49a3ef8ae01cf6d930ecd0cf5dd5e9d8070692e321bef4ae4ef6af63c637', '{"value": {"id": "dcsg5vpksduepqlt5kbg", "end": "2027-01-05T11:00:00Z", "start": "2027-01-05T09:00:00Z", "state": "waiting", "length": 3600000000000, "person": {"id": "dcsg5vhksduepqlt5jog", "name": "Ben"}, "auto_book": true, "joined_at": "2027-01-02T14:00:31.479604Z", "instrument": "tem"}, "created": true}', '2027-01-02 14:00:31.479535+00'),
	('dcsg5vhksduepqlt5jqg', 'request-14', '\xc8f63869e8d86f58ded53a8c39368a623abe5a917aae5ba207cca38a272b7450', '{"value": [{"id": "dcsg5vpksduepqlt5kc0", "end": "2027-01-05T22:00:00Z", "start": "2027-01-05T20:00:00Z", "state": "planned", "reason": "New filament", "series": "", "instrument": "sem"}], "created": true}', '2027-01-02 14:00:31.485182+00'),
	('dcsg5vhksduepqlt5jpg', 'request-15', '\x5e62bdec3433a0ad5c2b978d13bfff2bac76a4bcf4864748eb852d3f61e7d2be', '{"value": {"id": "dcsg5vpksduepqlt5kcg", "text": "The stage drifts", "reporter": {"id": "dcsg5vhksduepqlt5jpg", "name": "Cho"}, "instrument": "sem", "reported_at": "2027-01-02T14:00:31.486554Z", "resolved_at": "0001-01-01T00:00:00Z"}, "created": true}', '2027-01-02 14:00:31.486503+00'),
	('dcsg5vhksduepqlt5jqg', 'request-16', '\x43d096167755de4d4f9b8204c2fa7b981b6a36f70e83eed255e277549482e934', '{"level": "expert", "staff": false, "person": {"id": "dcsg5vhksduepqlt5jng", "name": "Ada Åström"}, "request": "", "used_at": "2027-01-02T14:00:31.489017Z", "expires_at": "2028-01-15T00:00:00Z", "instrument": "nmr", "reminded_for": "0001-01-01T00:00:00Z", "requested_at": "0001-01-01T00:00:00Z"}', '2027-01-02 14:00:31.48891+00');
INSERT INTO recovery (id, instrument, lease_id, token, steps, started_at, completed_at) VALUES
	('dcsg5vpksduepqlt5k6g', 'tem', 'dcsg5vpksduepqlt5k5g', 1798898431390, '[{"at": "2027-01-02T14:00:31.402764Z", "kind": "agent", "name": "Park the stage", "state": "done", "action": "park", "number": 1, "attempt": 1, "timeout": 300000000000, "deadline": "2027-01-02T14:05:31.39065Z"}, {"at": "2027-01-02T14:00:31.411337Z", "kind": "staff", "name": "Unload the holder", "note": "Dewar 3", "state": "done", "number": 2, "attempt": 1, "timeout": 1800000000000, "deadline": "2027-01-02T14:30:31.402764Z"}, {"at": "2027-01-02T14:00:31.418523Z", "kind": "next_user", "name": "Check the vacuum", "state": "done", "always": true, "number": 3}]', '2027-01-02 14:00:31.39065+00', '2027-01-02 14:00:31.418523+00'),
	('dcsg5vpksduepqlt5k7g', 'tem', 'dcsg5vpksduepqlt5k70', 1798898431443, '[{"kind": "next_user", "name": "Check the vacuum", "state": "pending", "always": true, "number": 3}]', '2027-01-02 14:00:31.443317+00', NULL);
INSERT INTO relay_writer (address, turn, until) VALUES
	('127.0.0.1:43715', 'cut-short', '2027-01-02 14:00:31.704177+00');
INSERT INTO reservation (id, instrument, person_id, state, starts_at, ends_at, booked_until, note, bundle_id, series_id, created_at, deadline, ready_at, ended_at, cause, version, reminded_for, lease_id) VALUES
	('dcsg5vpksduepqlt5k8g', 'tem', 'dcsg5vhksduepqlt5jng', 'booked', '2027-01-05 09:00:00+00', '2027-01-05 11:00:00+00', '2027-01-05 11:00:00+00', 'Tomography', NULL, 'dcsg5vpksduepqlt5k80', '2027-01-02 14:00:31.452118+00', NULL, NULL, NULL, '', 0, NULL, NULL),
	('dcsg5vpksduepqlt5k90', 'tem', 'dcsg5vhksduepqlt5jng', 'booked', '2027-01-06 09:00:00+00', '2027-01-06 11:00:00+00', '2027-01-06 11:00:00+00', 'Tomography', NULL, 'dcsg5vpksduepqlt5k80', '2027-01-02 14:00:31.452118+00', NULL, NULL, NULL, '', 0, NULL, NULL),
	('dcsg5vpksduepqlt5ka0', 'sem', 'dcsg5vhksduepqlt5jpg', 'booked', '2027-01-05 12:00:00+00', '2027-01-05 13:00:00+00', '2027-01-05 13:00:00+00', 'Both', 'dcsg5vpksduepqlt5k9g', NULL, '2027-01-02 14:00:31.458668+00', NULL, NULL, NULL, '', 1, NULL, NULL),
	('dcsg5vpksduepqlt5k9g', 'tem', 'dcsg5vhksduepqlt5jpg', 'booked', '2027-01-05 12:00:00+00', '2027-01-05 13:00:00+00', '2027-01-05 13:00:00+00', 'Both', 'dcsg5vpksduepqlt5k9g', NULL, '2027-01-02 14:00:31.458668+00', NULL, NULL, NULL, '', 1, NULL, NULL),
	('dcsg5vpksduepqlt5kag', 'tem', 'dcsg5vhksduepqlt5jog', 'cancelled', '2027-01-05 14:00:00+00', '2027-01-05 15:00:00+00', '2027-01-05 15:00:00+00', '', NULL, NULL, '2027-01-02 13:00:31.468632+00', NULL, NULL, '2027-01-02 14:00:31.471926+00', 'owner', 1, NULL, NULL),
	('dcsg5vpksduepqlt5kd0', 'nmr', 'dcsg5vhksduepqlt5jng', 'pending', '2027-01-06 06:00:00+00', '2027-01-06 07:00:00+00', '2027-01-06 07:00:00+00', '', NULL, NULL, '2027-01-02 14:00:31.495106+00', '2027-01-04 14:00:31.495106+00', NULL, NULL, '', 0, NULL, NULL);
INSERT INTO river_job (id, state, attempt, max_attempts, attempted_at, created_at, finalized_at, scheduled_at, priority, args, attempted_by, errors, kind, metadata, queue, tags, unique_key, unique_states) VALUES
	(1, 'available', 0, 600, NULL, '2027-01-02 14:00:31.645227+00', NULL, '2027-01-02 14:00:31.645227+00', 1, '{"entry": 83, "person": "dcsg5vhksduepqlt5jmg"}', NULL, NULL, 'mail', '{}', 'mail', '{}', NULL, NULL),
	(2, 'available', 0, 600, NULL, '2027-01-02 14:00:31.645227+00', NULL, '2027-01-02 14:00:31.645227+00', 1, '{"entry": 83, "person": "dcsg5vhksduepqlt5jqg"}', NULL, NULL, 'mail', '{}', 'mail', '{}', NULL, NULL),
	(3, 'available', 0, 20, NULL, '2027-01-02 14:00:31.645227+00', NULL, '2027-01-02 14:00:31.645227+00', 1, '{"entry": 83, "device": "dcsg5vpksduepqlt5kfg", "person": "dcsg5vhksduepqlt5jqg"}', NULL, NULL, 'push', '{}', 'push', '{}', NULL, NULL),
	(4, 'available', 0, 12, NULL, '2027-01-02 14:00:31.645227+00', NULL, '2027-01-02 14:00:31.645227+00', 1, '{"entry": 83, "webhook": "dcsg5vpksduepqlt5keg"}', NULL, NULL, 'webhook', '{}', 'webhook', '{}', NULL, NULL);
INSERT INTO rule (id, instruments, definition) VALUES
	('dcsg5vpksduepqlt5jvg', '{}', '{"kind":"peak","periods":[{"days":[1,2,3,4,5],"from":32400000000000,"to":61200000000000}]}'),
	('dcsg5vpksduepqlt5k00', '{nmr}', '{"kind":"hours","levels":["supervised"],"periods":[{"days":[0,1],"from":28800000000000,"to":64800000000000}]}'),
	('dcsg5vpksduepqlt5k0g', '{}', '{"kind":"holidays","dates":["2027-12-25T00:00:00Z"],"closed":true}'),
	('dcsg5vpksduepqlt5k10', '{}', '{"kind":"quota","length":144000000000000,"measure":"hours","window":"week","per":"lab","time":"peak","each":true,"exempt":7200000000000}'),
	('dcsg5vpksduepqlt5k1g', '{}', '{"kind":"quota","count":9,"measure":"bookings","window":"ahead","per":"person","time":"all"}');
INSERT INTO sessions (token, data, expiry, person_id, epoch) VALUES
	('MKypnZ6OzMOadXHJoLYkY4RfhZdlucovGlWr44b7Vns', '\x257f030102ff800001020108446561646c696e6501ff8200010656616c75657301ff8400000010ff810501010454696d6501ff8200000027ff83040101176d61705b737472696e675d696e74657266616365207b7d01ff8400010c0110000016ff80010f010000000ee2f286fe2b09f3100000010000', '2027-02-01 14:00:30.722072+00', 'dcsg5vhksduepqlt5jmg', 1),
	('IsafEWt1NapRU9_Hk14AgxgKvsMQpPz_oXVj86xOe5I', '\x257f030102ff800001020108446561646c696e6501ff8200010656616c75657301ff8400000010ff810501010454696d6501ff8200000027ff83040101176d61705b737472696e675d696e74657266616365207b7d01ff8400010c0110000016ff80010f010000000ee2cd9cfe2d35872b0000010000', '2027-01-04 14:00:30.758482+00', 'dcsg5vhksduepqlt5jpg', 0);
INSERT INTO share (use_id, "position", project_id, percent, estimate, ended) VALUES
	('dcsg5vpksduepqlt5k5g', 0, 'dcsg5vpksduepqlt5k2g', 60, 72, true),
	('dcsg5vpksduepqlt5k5g', 1, 'dcsg5vpksduepqlt5k30', 40, 48, true),
	('dcsg5vpksduepqlt5k8g', 0, 'dcsg5vpksduepqlt5k2g', 60, 66.6, false),
	('dcsg5vpksduepqlt5k8g', 1, 'dcsg5vpksduepqlt5k30', 40, 44.4, false),
	('dcsg5vpksduepqlt5k90', 0, 'dcsg5vpksduepqlt5k2g', 60, 66.6, false),
	('dcsg5vpksduepqlt5k90', 1, 'dcsg5vpksduepqlt5k30', 40, 44.4, false),
	('dcsg5vpksduepqlt5kd0', 0, 'dcsg5vpksduepqlt5k2g', 60, 0, false),
	('dcsg5vpksduepqlt5kd0', 1, 'dcsg5vpksduepqlt5k30', 40, 0, false);
INSERT INTO sign_in_attempt (login, count, since) VALUES
	('nobody@example.org', 1, '2027-01-02 14:00:30.80184+00');
INSERT INTO sign_in_settings (only_row, settings, client_secret, bind_password) VALUES
	(true, '{"ldap": {"ca": "", "url": "ldap://ldap.example.invalid", "groups": {"admin": ["cn=admins,dc=example,dc=org"], "staff": ["cn=staff,dc=example,dc=org"]}, "base_dn": "dc=example,dc=org", "bind_dn": "cn=leasebook,dc=example,dc=org", "enabled": false, "plaintext": true, "user_filter": "(|(uid={login})(sAMAccountName={login})(mail={login}))", "group_filter": "(member={dn})", "name_attribute": "displayName", "email_attribute": "mail"}, "oidc": {"name": "Example University", "groups": {"admin": ["imaging-admins"], "staff": ["imaging-staff"]}, "issuer": "http://127.0.0.1:41093/oidc", "scopes": "openid email profile", "enabled": true, "client_id": "Rl5OMrS0QV23uzM8L18V6ZBdysqxdg8b", "trust_email": true, "groups_claim": "groups"}, "hours": 48, "newcomers": "approval"}', '3OpmmAG9rHfPm1oAREcCCFd70dGmzT-T', 'fictional');
INSERT INTO station (id, kind, name, instruments, code_hash, code_until, key_hash, seen_at, offline, trouble, tapped_by, tapped_at) VALUES
	('dcsg5vpksduepqlt5jtg', 'wall', 'Corridor', '{}', '\x13cf1664f6f6317fbf8a98c1e25b719f41462070f51834c2428f47e1fbec0e30', '2027-01-02 14:15:31.079431+00', NULL, NULL, false, '', NULL, NULL),
	('dcsg5vpksduepqlt5ju0', 'kiosk', 'Door', '{tem}', NULL, '2027-01-02 14:15:31.080589+00', '\x80c6563f298fee57456be8ca783844f01688537a36382b4bf6a38eee8eca5552', '2027-01-02 14:00:31.085859+00', false, '', NULL, NULL),
	('dcsg5vpksduepqlt5jug', 'agent', 'TEM PC', '{tem}', NULL, NULL, '\x36829aae5b44cdff3386319a2b55cb3fccc2bad7a0af1a63052a04b313305f62', NULL, false, '', NULL, NULL);
INSERT INTO tapped_card (code_hash, number, expires_at) VALUES
	('\x0bd909834f68f58274669532ddb09cc65fd410f2ae9a6b4de357ddbba49ff369', '0009990001', '2027-01-02 14:15:31.089854+00');
INSERT INTO unbilled (id, kind, use_id, starts_at, ends_at, at, due_at) OVERRIDING SYSTEM VALUE VALUES
	(4, 'late_cancellation', 'dcsg5vpksduepqlt5kag', '2027-01-05 14:00:00+00', '2027-01-05 15:00:00+00', '2027-01-02 14:00:31.471926+00', '2027-01-05 15:00:00+00');
INSERT INTO upload (id, kind, names, options, run, progress, report, seen_at, created_at) VALUES
	('dcsg5vpksduepqlt5ke0', 'reservations', '{march.csv}', '{"zone": "", "dates": "", "owner": "", "until": "", "dry_run": true, "instrument": "", "skip_overlaps": false}', 0, '{"done": 0, "step": "Checking", "total": 0}', '{"notes": {"items": [{"detail": "Times that name no zone are read as Europe/Zurich time."}], "total": 1}, "counts": [{"added": 1, "changed": 0, "subject": "reservations", "examples": ["SEM, Wed 4 Mar 2026 9:00 am–10:00 am, Ada Åström"], "unchanged": 0}], "imported": false, "left_out": {"items": [{"line": 1, "column": "E (colour)", "detail": "Leasebook has no such column."}], "total": 1}, "problems": {"items": [{"line": 3, "lines": [4], "column": "B (instrument)", "detail": "There is no instrument “xrd”. Import or add it first.", "repeats": 1}], "total": 2}}', '2027-01-02 14:00:31.504958+00', '2027-01-02 14:00:31.504958+00');
INSERT INTO upload_file (upload_id, "position", data) VALUES
	('dcsg5vpksduepqlt5ke0', 1, '\x656d61696c2c696e737472756d656e742c73746172742c656e642c636f6c6f75720a616461406578616d706c652e6f72672c73656d2c323032362d30332d30342030393a30302c323032362d30332d30342031303a30302c7265640a616461406578616d706c652e6f72672c7872642c323032362d30332d30352030393a30302c323032362d30332d30352031303a30300a616461406578616d706c652e6f72672c7872642c323032362d30332d30362030393a30302c323032362d30332d30362031303a30300a');
INSERT INTO webhook (id, name, url, secret, format, types, private, allow_private) VALUES
	('dcsg5vpksduepqlt5keg', 'Chat', 'http://127.0.0.1:36191', 'whsec_9DCZ76uujXPqdf59jHI8DgSV13tWup8ip5Mxwpfmb8c=', 'json', '{problem.reported}', false, true);
INSERT INTO webhook_delivery (id, webhook_id, type, attempt, at, status, problem) OVERRIDING SYSTEM VALUE VALUES
	(1, 'dcsg5vpksduepqlt5keg', 'webhook.tested', 1, '2027-01-02 14:00:31.527315+00', 200, '');
SELECT setval('audit_id_seq', 83, true);
SELECT setval('queue_entry_arrival_seq', 3, true);
SELECT setval('river_job_id_seq', 4, true);
SELECT setval('unbilled_id_seq', 4, true);
SELECT setval('waitlist_entry_arrival_seq', 1, true);
SELECT setval('webhook_delivery_id_seq', 1, true);
