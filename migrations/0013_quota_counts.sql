ALTER TABLE "quotas" ADD COLUMN "held" jsonb DEFAULT '{}'::jsonb NOT NULL;--> statement-breakpoint
DELETE FROM quota_places USING enrolments e WHERE e.id = enrolment_id AND e.ending <> 'completed';--> statement-breakpoint
UPDATE quotas q SET held = counted.held
FROM (
	SELECT run_id, role, jsonb_object_agg(quota, people) AS held
	FROM (
		SELECT run_id, role, quota, count(*) AS people
		FROM quota_places JOIN enrolments e ON e.id = enrolment_id GROUP BY 1, 2, 3
	) AS places GROUP BY 1, 2
) AS counted
WHERE q.run_id = counted.run_id AND q.role = counted.role;
