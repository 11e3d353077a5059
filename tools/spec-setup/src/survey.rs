//! `spec-setup` with no operand: what the project has, and what to run.

use base::{Result, record, text};
use frame::{Context, Flag, Reply, key};
use project::Project;

use crate::args::Options;
use crate::harness::{Harness, USER};
use crate::merge_driver::Repository;
use crate::part::Part;
use crate::plan::{Direction, Plan};
use crate::spec_kit::{self, SpecKit};
use crate::{RUN, lines_to_run, shims};

#[derive(Default)]
struct Survey {
    installed: Vec<&'static str>,
    outdated: Vec<&'static str>,
    run: Vec<String>,
    /// Texts for `spec-tools.json`, each of which would reach features that are not found now.
    settings: Vec<String>,
    /// Sentences for the end of the text.
    advice: Vec<String>,
    /// The layout that was named on the command line, which some lines must name again.
    typed_layout: Option<&'static str>,
}

impl Survey {
    /// The line that sets `part` up in this project.
    fn line(&self, part: Part) -> String {
        match (part, self.typed_layout) {
            (Part::Harness(_) | Part::Git, Some(layout)) => {
                format!("{} {} {layout}", part.line(), project::flag::LAYOUT)
            }
            _ => part.line(),
        }
    }

    /// Notes a part that is set up, given the plan for setting it up again.
    fn add_installed(&mut self, part: Part, plan: Result<Plan>, cx: &mut Context) {
        self.installed.push(part.name());
        match plan {
            Ok(plan) => {
                self.outdated.extend(plan.failure_reason().map(|_| part.name()));
                self.run.extend((!plan.changes.is_empty()).then(|| self.line(part)));
                self.run.extend(plan.run);
            }
            Err(refusal) => {
                self.outdated.push(part.name());
                cx.warn(refusal.to_string());
            }
        }
    }

    fn add_harness(&mut self, harness: Harness, project: &Project, cx: &mut Context) -> Result<()> {
        let part = Part::Harness(harness);
        if harness.is_set_up_in(&project.root.dir)? {
            self.add_installed(part, harness.plan_project(project, Direction::Install), cx);
        } else if !harness.is_set_up_for_user()? {
            let is_for_user = harness == Harness::Gemini;
            self.run.push(if is_for_user {
                format!("{} {USER}", part.line())
            } else {
                self.line(part)
            });
        }
        Ok(())
    }

    fn add_git(&mut self, project: &Project, cx: &mut Context) -> Result<()> {
        let Some(work_tree) = project.root.work_tree() else { return Ok(()) };
        match Repository::around(&project.root.dir) {
            Ok(repository) if repository.has_driver()? => {
                self.add_installed(Part::Git, repository.plan(project, Direction::Install), cx);
            }
            Ok(_) if work_tree.others().is_empty() => self.advice.push(format!(
                "Before agents work in several worktrees, run: {}",
                self.line(Part::Git)
            )),
            Ok(_) => self.run.push(self.line(Part::Git)),
            Err(failure) => cx.warn(failure.to_string()),
        }
        Ok(())
    }

    fn add_sightings(&mut self, project: &Project) {
        for sighting in project.nearby() {
            self.advice.push(format!("No feature was found, but {sighting}"));
            self.settings.extend(sighting.setting);
        }
    }

    fn add_spec_kit(
        &mut self,
        spec_kit: &SpecKit,
        project: &Project,
        cx: &mut Context,
    ) -> Result<()> {
        let root = &project.root.dir;
        if spec_kit::has_preset(root)? {
            self.add_installed(Part::Preset, spec_kit::plan_preset(root, Direction::Install), cx);
        } else if spec_kit.is_present() {
            match spec_kit.check_takes_preset() {
                Ok(()) => self.run.push(Part::Preset.line()),
                Err(refusal) => cx.warn(format!("the skills work here as it is, but {refusal}")),
            }
        }
        if shims::are_installed(root)? {
            self.add_installed(Part::Shims, shims::plan(root, Direction::Install), cx);
        }
        Ok(())
    }
}

pub fn reply(options: &Options, cx: &mut Context) -> Result<Reply> {
    let project = Project::open(cx)?;
    let spec_kit = SpecKit::read(&project.root.dir)?;
    let harnesses = Harness::used_in(&project.root.dir)?;
    let typed_layout = options.has_layout.then_some(project.layout.name);
    let mut survey = Survey { typed_layout, ..Survey::default() };
    for harness in if harnesses.is_empty() { &[Harness::Claude] } else { &harnesses[..] } {
        survey.add_harness(*harness, &project, cx)?;
    }
    survey.add_git(&project, cx)?;
    survey.add_spec_kit(&spec_kit, &project, cx)?;

    if project.specs().is_ok() && !project.has_features()? {
        survey.add_sightings(&project);
    }

    let harnesses: Vec<_> = harnesses.into_iter().map(Harness::name).collect();
    let layout = match project.specs() {
        Ok(_) => Some(project.layout.name),
        Err(ambiguity) => {
            cx.warn(ambiguity.to_string());
            None
        }
    };
    let keys = record! {
        key::REPO_ROOT => record::path(&project.root.dir)?,
        key::LAYOUT => layout,
        "HARNESSES" => harnesses.clone(),
        "SPEC_KIT_VERSION" => spec_kit.version.clone(),
        "SCRIPT_KIND" => spec_kit.script_kind,
        "INSTALLED" => survey.installed.clone(),
        "OUTDATED" => survey.outdated.clone(),
        "SETTINGS" => survey.settings.clone(),
        RUN => survey.run.clone(),
    };
    let for_people = || {
        let list = |names: &[&str]| if names.is_empty() { "none".into() } else { names.join(", ") };
        let rows = [
            ("Project:", project.root.dir.display().to_string()),
            ("Layout:", layout.unwrap_or("unclear").into()),
            ("Harnesses:", list(&harnesses)),
            ("Spec Kit:", spec_kit.describe()),
            ("Installed:", list(&survey.installed)),
            ("Outdated:", list(&survey.outdated)),
        ];
        text::table(&rows.map(|(label, value)| vec![label.into(), value]))
            + &lines_to_run(&survey.run)
            + &survey.advice.iter().map(|advice| format!("\n{advice}\n")).collect::<String>()
    };
    let reason = || {
        let outdated = survey.outdated.join(", ");
        format!("out of date: {outdated}; spec-setup {} says what to run", Flag::TEXT)
    };
    Ok(Reply::new(keys)
        .with_text(cx, for_people)
        .check(!options.check || survey.outdated.is_empty(), reason))
}
