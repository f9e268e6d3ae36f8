-- Null never expires.
alter table credentials add column expires_at timestamptz;

-- Set by a restore. Nothing is sent to the channel until an admin lets it go.
alter table channels add column held_since timestamptz;

-- A reset link ends with the password that it was made to replace.
delete from access_links link using auth_users person, auth_accounts method
where link.kind = 'reset' and person.email = link.email and method.user_id = person.id
  and method.password is not null and method.updated_at > link.created_at;
